#pragma once

#include "backends/backend.hpp"

namespace dunlin::cpu {

std::unique_ptr<Backend> make_backend(Precision precision, int threads);

}  // namespace dunlin::cpu
