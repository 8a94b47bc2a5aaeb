#include "backends/cpu/stages.hpp"

#include "backends/cpu/linear_map.hpp"
#include "backends/cpu/ports.hpp"

namespace dunlin::cpu {
namespace {

template <class T>
class ImageStage final : public nn::Stage {
 public:
  ImageStage(Team& team, const nn::Operation& operation, std::size_t capacity, std::size_t pieces)
      : team_(team),
        pieces_(pieces),
        op_(operation),
        map_(make_linear_map<T>(team, operation, capacity)),
        chunk_(std::min(map_->chunk(), capacity)),
        inlet_(operation.in, team.size()),
        outlet_(operation, team.size()) {
    // So that the estimate of a run's memory includes the largest workspaces.
    team.shared().array<T>(map_->form_size());
    for (std::size_t i = 0; i < team.size(); ++i) {
      team[i].partial.array<T>(map_->form_size());
      backward_scratch(team[i]);
    }
  }

  void forward(const nn::Pass& whole) override {
    const nn::Pass pass = in_pieces(whole);
    const T* weights = map_->forward_weights(team_, pass.x.data<T>() + op_.weights.first);
    team_.split({0, pass.samples}, 1, [&](Worker& worker, Range own) {
      const auto [in, out] =
          worker.chunk.arrays<T>(chunk_ * op_.in.shape.size(), chunk_ * op_.mapped.size());
      for (std::size_t first = own.first; first < own.end(); first += chunk_) {
        const Range images = own.piece(first, chunk_);
        announce(worker, pass, own.piece(images.end(), chunk_), Direction::forward);
        T* mapped = outlet_.destination(pass, images, out);
        map_->forward(worker, images.size, weights, inlet_.forward(pass, images, in), mapped);
        outlet_.forward(pass, images, worker.index, mapped);
      }
    });
    outlet_.finish_forward(pass);
  }

  void backward(const nn::Pass& whole, Vector& g, bool add) override {
    const nn::Pass pass = in_pieces(whole);
    const T* weights = map_->backward_weights(team_, pass.x.data<T>() + op_.weights.first);
    const std::size_t form_size = map_->form_size();
    const std::size_t workers = team_.split({0, pass.samples}, 1, [&](Worker& worker, Range own) {
      const auto [in, of_in, of_out, unpooled] = backward_scratch(worker);
      for (std::size_t first = own.first; first < own.end(); first += chunk_) {
        const Range images = own.piece(first, chunk_);
        announce(worker, pass, own.piece(images.end(), chunk_), Direction::backward);
        const MapGradient<T> job{
            .images = images.size,
            .weights = weights,
            .in = inlet_.recall(pass, images, in),
            .of_out = outlet_.backward(pass, images, worker.index, of_out, unpooled),
            .of_in = inlet_.destination(pass, images, of_in),
            .of_weights = worker.partial.array<T>(form_size),
            .add = first > own.first};
        map_->backward(worker, job);
        inlet_.backward(pass, images, worker.index, job.in, job.of_in);
      }
    });
    T* of_weights = team_[0].partial.template array<T>(form_size);
    team_.add_partials(workers, of_weights, form_size);
    map_->store_gradient(team_, of_weights, g.data<T>() + op_.weights.first, add);
    outlet_.finish_backward(g, add);
    inlet_.finish_backward(pass, g, add);
  }

 private:
  /// What comes before each chunk.
  void announce(Worker& worker, const nn::Pass& pass, Range next, Direction direction) const {
    team_.attend(worker);
    worker.lookahead().clear();
    if (next.size == 0) return;
    outlet_.announce(pass, next, direction, worker.lookahead());
    inlet_.announce(pass, next, direction, worker.lookahead());
  }

  nn::Pass in_pieces(nn::Pass pass) const {
    pass.samples *= pieces_;
    return pass;
  }

  std::array<T*, 4> backward_scratch(Worker& worker) const {
    const std::size_t in = chunk_ * op_.in.shape.size();
    return worker.chunk.arrays<T>(in, in, chunk_ * op_.out.shape.size(),
                                  op_.out.pool_choices ? chunk_ * op_.mapped.size() : 0);
  }

  Team& team_;
  std::size_t pieces_;  ///< the images of `op_` that make one sample
  nn::Operation op_;
  std::unique_ptr<LinearMap<T>> map_;
  std::size_t chunk_;
  InletPort<T> inlet_;
  OutletPort<T> outlet_;
};

}  // namespace

template <class T>
std::unique_ptr<nn::Stage> make_image_stage(Team& team, const nn::Operation& operation,
                                            std::size_t capacity) {
  // Where pixels do not interact each counts as an image, so that chunks of any size fit the cache.
  nn::Operation op = operation;
  std::size_t pieces = 1;
  if (op.side == 1 && op.in.shape.pixels() == op.out.shape.pixels()) {
    pieces = op.in.shape.pixels();
    for (Shape* shape : {&op.in.shape, &op.mapped, &op.out.shape}) {
      *shape = {.channels = shape->channels};
    }
  }
  return std::make_unique<ImageStage<T>>(team, op, capacity * pieces, pieces);
}

template std::unique_ptr<nn::Stage> make_image_stage<float>(Team&, const nn::Operation&,
                                                            std::size_t);
template std::unique_ptr<nn::Stage> make_image_stage<double>(Team&, const nn::Operation&,
                                                             std::size_t);

}  // namespace dunlin::cpu
