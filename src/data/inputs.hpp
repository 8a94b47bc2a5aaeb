#pragma once

#include <dunlin/data/samples.hpp>
#include <dunlin/data/scaling.hpp>

#include <span>
#include <vector>

namespace dunlin {

/// Samples as a model sees them: feature j is (value − offset[j]) × factor[j].
struct Inputs {
  Inputs(const Samples& source, const Scaling& scaling);

  const Samples& samples;
  std::vector<double> offset;
  std::vector<double> factor;
};

/// How one image is moved and mirrored. What comes in from outside it is black.
struct Augmentation {
  int down = 0;
  int right = 0;
  bool flip = false;
};

/// Pads by 4, crops back to size and flips, as a pure function of its arguments.
void draw_augmentations(std::uint64_t seed, int agent, std::int64_t step,
                        std::span<Augmentation> augmentations);

/// Some rows of the inputs, with an augmentation for each or for none.
struct Batch {
  const Inputs& inputs;
  std::span<const std::size_t> rows;
  std::span<const Augmentation> augmentations = {};
};

/// What the black of grey images becomes. It is 0 for other inputs, and if it is too large for a
/// product to subtract it without loss.
float blank_of(const Inputs& inputs);

/// One row, as the model sees it.
void read_input(const Inputs& inputs, std::size_t row, std::span<double> z);

/// The largest eigenvalue of the mean of zzᵀ, where z is a row followed by 1. It is the curvature
/// of least squares on these rows, and so sets the scale of a safe step.
double input_curvature(const Inputs& inputs, std::span<const std::size_t> rows);

/// The largest ‖z‖² of any row.
double longest_input(const Inputs& inputs);

}  // namespace dunlin
