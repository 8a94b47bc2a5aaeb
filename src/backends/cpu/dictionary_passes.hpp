#pragma once

#include "backends/cpu/team.hpp"
#include "dictionary/kernels.hpp"

namespace dunlin::cpu {

template <class T>
std::unique_ptr<dictionary::SamplePasses> make_sample_passes(Team& team, std::size_t n);

}  // namespace dunlin::cpu
