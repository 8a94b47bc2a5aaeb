#include "dictionary/patch_dictionary.hpp"

#include "base/deferred.hpp"
#include "dictionary/dmsp.hpp"
#include "dictionary/refinement.hpp"

#include <numbers>

namespace dunlin::dictionary {
namespace {

using Eigen::Index;

constexpr int l4_iterations = 10;
constexpr int refinements = 15;
constexpr double learning_threshold = 3.5;
constexpr float filtering_threshold = 2.6F;

/// The DCT along rows, columns and channels.
Matrix cosines(const PatchGrid& grid) {
  const auto side = static_cast<Index>(grid.side);
  const auto channels = static_cast<Index>(grid.image.channels);
  const auto wave = [](Index frequency, Index place, Index length) {
    return std::cos(std::numbers::pi *
                    static_cast<double>(frequency % length * (2 * (place % length) + 1)) /
                    static_cast<double>(2 * length));
  };
  return Matrix(Matrix::NullaryExpr(grid.n(), grid.n(),
                                    [&](Index i, Index j) {
                                      return wave(i, j, channels) *
                                             wave(i / channels, j / channels, side) *
                                             wave(i / channels / side, j / channels / side, side);
                                    }))
      .rowwise()
      .normalized();
}

}  // namespace

PatchDictionary::PatchDictionary(const Communicator& comm, Gossip& gossip, Device& device,
                                 Kernels& kernels, const PatchGrid& grid, const Floats& patches) {
  Vector samples(device, 0);
  std::unique_ptr<SamplePasses> passes;
  std::optional<Workplace> place;
  std::unique_ptr<Learner> dmsp;
  std::optional<Refinement> refinement;
  comm.together([&] {
    const Matrix values = patches.cast<double>();
    samples = Vector(device, values.size());
    samples.write(elements(values));
    passes = kernels.make_sample_passes(grid.n());
    place.emplace(Workplace{samples, cosines(grid), gossip, *passes});
    dmsp = make_dmsp(*place, {});
    refinement.emplace(*place,
                       Refinement::Options{.orthogonal = true, .threshold = learning_threshold});
  });
  const bool learns = grid.patches_per_number() >= 150;
  DeferredError error;
  for (int k = 0; learns && k < l4_iterations; ++k) error.attempt([&] { dmsp->step(k); });
  refinement->begin_at(dmsp->atoms());
  for (int k = 0; learns && k < refinements; ++k) error.attempt([&] { refinement->step(k); });
  comm.together([&] {
    error.rethrow();
    atoms_ = refinement->atoms().cast<float>();
    atoms_transposed_ = atoms_.transpose();
  });
}

void PatchDictionary::filter(const HostProduct& product, Floats& patches,
                             Eigen::VectorXf& weights) const {
  Floats codes;
  multiply(product, patches, atoms_transposed_, codes);
  weights.resize(codes.rows());
  for (Index i = 0; i < codes.rows(); ++i) {
    float* code = codes.row(i).data();
    float kept = 0;
#pragma omp simd reduction(+ : kept)
    for (Index j = 0; j < codes.cols(); ++j) {
      const float keep = std::abs(code[j]) > filtering_threshold ? 1 : 0;
      code[j] *= keep;
      kept += keep;
    }
    weights[i] = 1 / (1 + kept);
  }
  multiply(product, codes, atoms_, patches);
}

}  // namespace dunlin::dictionary
