#pragma once

#include <dunlin/data/samples.hpp>
#include <dunlin/nn/network.hpp>

#include "support/testing.hpp"

namespace dunlin::test {

/// A network's outputs on a batch in training, by plain loops, one layer at a time.
Numbers reference_outputs(const nn::Network& network, Shape shape, Numbers batch,
                          std::span<const double> parameters);

}  // namespace dunlin::test
