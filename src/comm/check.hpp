#pragma once

#include <mpi.h>

#include <array>
#include <limits>
#include <stdexcept>
#include <string>

// These faults strike one rank in the middle of a collective, where no agreement is possible. So
// they are not an Error, which every rank shares.

namespace dunlin {

inline void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw std::runtime_error(std::string("MPI failed: ") + text.data());
}

/// MPI would abort the program instead.
void require_running_mpi();

inline int mpi_count(std::size_t count) {
  if (count > std::numeric_limits<int>::max()) throw std::length_error("too long for MPI to send");
  return static_cast<int>(count);
}

}  // namespace dunlin
