#include "solver/status_word.hpp"

#include "comm/check.hpp"

#include <algorithm>

namespace dunlin {

int steps_between_words(double step_seconds) {
  constexpr double seconds_between_words = 0.05;
  constexpr double most_steps = 64;
  return static_cast<int>(std::clamp(seconds_between_words / step_seconds, 1.0, most_steps));
}

Standing StatusWord::exchange(Standing own) {
  const Standing before = wait();
  word_ = encode(own);
  check_mpi(MPI_Iallreduce(MPI_IN_PLACE, word_.data(), mpi_count(word_.size()), MPI_INT, MPI_MAX,
                           comm_.handle(), request_.handle()));
  return before;
}

Standing StatusWord::settle() {
  const Standing now = wait();
  word_ = encode({.interval = now.interval});
  return now;
}

StatusWord::Word StatusWord::encode(Standing standing) {
  return {standing.failed, standing.stops, standing.saves, standing.moving, -standing.interval};
}

Standing StatusWord::wait() {
  request_.wait();
  return {word_[0] != 0, word_[1] != 0, word_[2] != 0, word_[3] != 0, -word_[4]};
}

}  // namespace dunlin
