#pragma once

#include <dunlin/base/export.h>
#include <dunlin/api/agent.hpp>
#include <dunlin/data/image.hpp>

#include <optional>

namespace dunlin {

struct DenoiseResult {
  Image image;  ///< on the root only
  double sigma = 0;
  /// Made if no sigma is given, and for 16 bits, where one in the units of 8 is an easy mistake.
  std::optional<double> estimated_sigma = {};
};

/// Collective. Every agent passes the same image, and works on a band of its rows. `sigma` is the
/// deviation of the noise in the image's own values, and is estimated if it is not given.
DUNLIN_API DenoiseResult denoise(Agent& agent, Image noisy, std::optional<double> sigma = {});

}  // namespace dunlin
