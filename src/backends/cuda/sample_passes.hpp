#pragma once

#include "backends/cuda/workshop.hpp"
#include "dictionary/kernels.hpp"

namespace dunlin::cuda {

template <class T>
std::unique_ptr<dictionary::SamplePasses> make_sample_passes(Workshop& shop, std::size_t n);

}  // namespace dunlin::cuda
