#pragma once

#include <dunlin/base/export.h>

#include <mpi.h>

namespace dunlin {

/// A non-blocking operation. Destroying it waits, so that MPI never touches freed buffers.
class DUNLIN_API Request {
 public:
  Request() = default;
  ~Request();
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  /// For the MPI call that starts the operation, once any earlier one has ended.
  MPI_Request* handle();

  /// Lets MPI work for a moment. True if the operation has ended; `wait` reports a failure.
  bool advance() noexcept;

  /// Yields the core while it waits, since the rank that it waits for may need that core.
  void wait();

 private:
  MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace dunlin
