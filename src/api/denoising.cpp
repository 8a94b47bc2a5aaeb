#include <dunlin/api/denoising.hpp>

#include "api/checks.hpp"
#include "backends/backend.hpp"
#include "base/fail.hpp"
#include "base/lapack.hpp"
#include "dictionary/noise.hpp"
#include "dictionary/patch_clusters.hpp"
#include "dictionary/patch_dictionary.hpp"
#include "gossip/consensus.hpp"

namespace dunlin {
namespace {

using namespace dictionary;

/// An agent's part in denoising: a first estimate by one dictionary, and a second by one for each
/// kind of patch. It holds its own rows of the image, and a margin that their patches reach.
class Denoiser {
 public:
  Denoiser(Agent& agent, const Image& image)
      : agent_(agent),
        grid_{image.shape, std::min({std::size_t{8}, image.shape.height, image.shape.width})},
        white_(image.white()),
        own_(Range{0, image.shape.height}.part(comm().rank(), comm().size())) {
    const Range held = grid_.reach(grid_.reach(own_));
    require_node_memory(agent,
                        2.0 * sizeof(float) * static_cast<double>(held.size * grid_.row_size()));
    comm().together([&] {
      exact_ = make_backend("cpu", Precision::f64, 1);
      noisy_.emplace(grid_, held, image);
      pilot_.emplace(grid_, grid_.reach(own_));
      draw_places();
    });
    sum_.emplace(comm(), agent.gossip(), *exact_);
  }

  bool shows_noise() const { return can_estimate_noise(grid_); }
  double noise() { return comm().mean(estimate_noise(*sum_, grid_, sampled(*noisy_), white_)); }

  /// This agent's rows.
  std::vector<std::uint16_t> run(double sigma) {
    const auto unit = static_cast<float>(sigma);
    for (std::size_t y = noisy_->rows().first; y < noisy_->rows().end(); ++y) {
      for (float& value : noisy_->row(y)) value /= unit;
    }
    const Floats patches = centred(sampled(*noisy_));
    make_pilot(patches);

    std::optional<PatchClusters> clusters;
    const Random random(agent_.options().seed, Stream::dictionary, comm().rank(), 4);
    agent_.backend().split_on_host({0, 1}, [&](const HostProduct& product, Range /*all*/) {
      clusters.emplace(*sum_, grid_, centred(sampled(*pilot_)), patches, product, random);
    });
    std::vector<std::uint16_t> clean;
    comm().together([&] { clean.resize(own_.size * grid_.row_size()); });
    const Unclipper unclip(sigma, white_);
    filter(
        own_,
        [&](const HostProduct& product, std::size_t y, Range columns, Floats& some,
            Eigen::VectorXf& weights) {
          Floats pilots;
          pilot_->cut(y, columns, pilots);
          clusters->filter(product, centred(std::move(pilots)), some, weights);
        },
        [&](std::size_t y, std::span<const float> row) {
          std::transform(row.begin(), row.end(), &clean[(y - own_.first) * row.size()],
                         [&](float value) { return unclip(unit * value); });
        });
    return clean;
  }

 private:
  const Communicator& comm() const { return agent_.comm(); }

  /// Learning sees a random sample of the patches whose corners lie in this agent's rows.
  void draw_places() {
    constexpr double sample_of_image = 40'000;
    const double chance = sample_of_image / static_cast<double>(grid_.rows() * grid_.columns());
    for (std::size_t y = own_.first; y < std::min(own_.end(), grid_.rows()); ++y) {
      Random random(agent_.options().seed, Stream::dictionary, y, 3);
      for (std::size_t x = 0; x < grid_.columns(); ++x) {
        if (random.uniform() < chance) places_.emplace_back(y, x);
      }
    }
  }

  Floats sampled(const Band& band) const {
    Floats patches(places_.size(), grid_.n());
    for (Eigen::Index i = 0; i < patches.rows(); ++i)
      band.cut(places_[i].first, places_[i].second, &patches(i, 0));
    return patches;
  }

  Floats centred(Floats patches) const {
    remove_means(patches, grid_.image.channels);
    return patches;
  }

  void make_pilot(const Floats& patches) {
    Gossip gossip = averaging(agent_.gossip(), 1e-4);
    const PatchDictionary dictionary(comm(), gossip, agent_.device(), agent_.backend(), grid_,
                                     patches);
    filter(
        pilot_->rows(),
        [&](const HostProduct& product, std::size_t /*y*/, Range /*columns*/, Floats& some,
            Eigen::VectorXf& weights) { dictionary.filter(product, some, weights); },
        [&](std::size_t y, std::span<const float> row) {
          std::copy(row.begin(), row.end(), pilot_->row(y).begin());
        });
  }

  /// `estimate` gets noisy patches without their means.
  template <class Estimate, class Sink>
  void filter(Range rows, const Estimate& estimate, const Sink& sink) {
    const auto work = [&](const HostProduct& product, Range part) {
      const auto with_means = [&](std::size_t y, Range columns, Floats& patches,
                                  Eigen::VectorXf& weights) {
        noisy_->cut(y, columns, patches);
        const Floats means = remove_means(patches, grid_.image.channels);
        estimate(product, y, columns, patches, weights);
        add_means(patches, means);
      };
      filter_rows(grid_, part, with_means, sink);
    };
    comm().together([&] { agent_.backend().split_on_host(rows, work); });
  }

  Agent& agent_;
  PatchGrid grid_;
  double white_;
  Range own_;
  std::optional<Band> noisy_;
  std::optional<Band> pilot_;
  std::vector<std::pair<std::size_t, std::size_t>> places_;
  std::unique_ptr<Backend> exact_;
  std::optional<GossipSum> sum_;
};

/// Keeps one channel of a colour image whose three are the same, since so is their noise.
bool reduce_to_grey(Image& image) {
  std::vector<std::uint16_t>& values = image.values;
  if (image.shape.channels != 3) return false;
  for (std::size_t i = 0; i < values.size(); i += 3) {
    if (values[i] != values[i + 1] || values[i] != values[i + 2]) return false;
  }
  image.shape.channels = 1;
  for (std::size_t i = 0; i < image.shape.size(); ++i) values[i] = values[3 * i];
  values.resize(image.shape.size());
  return true;
}

/// The root's image gets every agent's rows, with each value `copies` times.
void gather_rows(const Communicator& comm, std::span<const std::uint16_t> own, std::size_t copies,
                 Image& image) {
  const std::size_t row_size = image.shape.width * image.shape.channels;
  image.shape.channels *= copies;
  std::vector<double> sent;
  std::vector<double> received;
  comm.together([&] {
    image.values.reserve(comm.is_root() ? image.shape.size() : 0);
    sent.resize(row_size);
    received.resize(row_size);
  });
  for (int from = 0; from < comm.size(); ++from) {
    for (std::size_t y = 0; y < Range{0, image.shape.height}.part(from, comm.size()).size; ++y) {
      if (from == comm.rank()) std::copy_n(&own[y * row_size], row_size, sent.begin());
      comm.send_to_root(from, sent, received);
      for (std::size_t i = 0; comm.is_root() && i < row_size * copies; ++i) {
        image.values.push_back(static_cast<std::uint16_t>(received[copies == 1 ? i : i / copies]));
      }
    }
  }
}

}  // namespace

DenoiseResult denoise(Agent& agent, Image noisy, std::optional<double> sigma) {
  // Rounding to whole values is noise of this deviation.
  constexpr double least_sigma = 0.29;
  const Shape shape = noisy.shape;
  agent.comm().together([&] {
    if (shape.size() == 0 || noisy.values.size() != shape.size() ||
        (shape.channels != 1 && shape.channels != 3)) {
      refuse("an image must be grey or RGB, with a value for each pixel and channel");
    }
    if (sigma) require_range("sigma", *sigma, 0, noisy.white());
  });
  agent.comm().require_same(
      {fmt::format("an image of {} up to {}", to_string(shape), noisy.white()),
       sigma ? fmt::format("--sigma {}", *sigma) : "no --sigma"});
  const BlasThreads blas(1);
  const std::size_t copies = reduce_to_grey(noisy) ? 3 : 1;
  std::optional<Denoiser> denoiser(std::in_place, agent, noisy);
  noisy.values = std::vector<std::uint16_t>();
  std::optional<double> estimate;
  if (!sigma || (noisy.deep && denoiser->shows_noise())) estimate = denoiser->noise();
  if (!sigma) sigma = estimate;
  const std::vector<std::uint16_t> own = denoiser->run(std::max(*sigma, least_sigma));
  denoiser.reset();
  gather_rows(agent.comm(), own, copies, noisy);
  return {std::move(noisy), *sigma, estimate};
}

}  // namespace dunlin
