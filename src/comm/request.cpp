#include <dunlin/comm/request.hpp>

#include <dunlin/comm/communicator.hpp>

#include "comm/check.hpp"

#include <thread>

namespace dunlin {
namespace {

int complete(MPI_Request& request) noexcept {
  constexpr int polls_before_yielding = 16;
  for (int polls = 0; request != MPI_REQUEST_NULL;) {
    int done = 0;
    const int code = MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (code != MPI_SUCCESS) return code;
    if (polls < polls_before_yielding) {
      ++polls;
    } else if (done == 0) {
      std::this_thread::yield();
    }
  }
  return MPI_SUCCESS;
}

}  // namespace

Request::~Request() {
  if (request_ != MPI_REQUEST_NULL && mpi_is_running()) complete(request_);
}

MPI_Request* Request::handle() {
  wait();
  return &request_;
}

bool Request::advance() noexcept {
  int done = 0;
  MPI_Request_get_status(request_, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

void Request::wait() { check_mpi(complete(request_)); }

}  // namespace dunlin
