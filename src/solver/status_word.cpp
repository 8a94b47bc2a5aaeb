#include "solver/status_word.hpp"

#include "comm/check.hpp"

#include <utility>

namespace dunlin {

StatusWord::State StatusWord::exchange(State own) {
  MPI_Request* request = request_.handle();
  const auto before = static_cast<State>(std::exchange(word_, own));
  check_mpi(MPI_Iallreduce(MPI_IN_PLACE, &word_, 1, MPI_INT, MPI_MAX, comm_.handle(), request));
  return before;
}

StatusWord::State StatusWord::settle(State own) {
  exchange(own);
  request_.wait();
  return static_cast<State>(word_);
}

}  // namespace dunlin
