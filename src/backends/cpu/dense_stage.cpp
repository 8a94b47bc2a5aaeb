#include "backends/cpu/stages.hpp"

#include "backends/cpu/ports.hpp"

namespace dunlin::cpu {
namespace {

template <class T>
class DenseStage final : public nn::Stage {
 public:
  DenseStage(Team& team, const nn::Operation& operation)
      : team_(team), op_(operation), outlet_(operation, team.size()) {}

  void forward(const nn::Pass& pass) override {
    const Range all{0, pass.samples};
    T* out = outlet_.destination(pass, all, nullptr);
    team_.multiply<T>({.a = inputs(pass),
                       .b = weights(pass).transposed(),
                       .c = {out, pass.samples, width()},
                       .background = op_.in.gradient ? 0 : pass.blank});
    team_.split(all, grain(), [&](Worker& worker, Range own) {
      outlet_.forward(pass, own, worker.index, out + own.first * width());
    });
  }

  void backward(const nn::Pass& pass, Vector& g, bool add) override {
    T* scratch = team_.shared().array<T>(pass.samples * width());
    Matrix<const T> slopes{nullptr, pass.samples, width()};
    team_.split({0, pass.samples}, grain(), [&](Worker& worker, Range own) {
      const T* part =
          outlet_.backward(pass, own, worker.index, scratch + own.first * width(), nullptr);
      if (own.first == 0) slopes.data = part;
    });
    outlet_.finish_backward(g, add);
    const std::size_t features = op_.in.shape.size();
    team_.multiply<T>({slopes.transposed(),
                       inputs(pass),
                       {g.data<T>() + op_.weights.first, width(), features},
                       add});
    if (!op_.in.gradient) return;
    team_.multiply<T>(
        {slopes, weights(pass), {pass.at<T>(*op_.in.gradient), pass.samples, features}});
  }

 private:
  std::size_t width() const { return op_.mapped.channels; }
  std::size_t grain() const { return ceil_div(Team::vector_grain, width()); }

  Matrix<const T> inputs(const nn::Pass& pass) const {
    return {pass.at<T>(op_.in.main.values), pass.samples, op_.in.shape.size()};
  }

  Matrix<const T> weights(const nn::Pass& pass) const {
    return {pass.x.data<T>() + op_.weights.first, width(), op_.in.shape.size()};
  }

  Team& team_;
  nn::Operation op_;
  OutletPort<T> outlet_;
};

}  // namespace

template <class T>
std::unique_ptr<nn::Stage> make_dense_stage(Team& team, const nn::Operation& operation) {
  return std::make_unique<DenseStage<T>>(team, operation);
}

template std::unique_ptr<nn::Stage> make_dense_stage<float>(Team&, const nn::Operation&);
template std::unique_ptr<nn::Stage> make_dense_stage<double>(Team&, const nn::Operation&);

}  // namespace dunlin::cpu
