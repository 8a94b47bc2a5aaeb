#pragma once

#include <dunlin/base/export.h>

#include <stdexcept>
#include <string>

namespace dunlin {

/// Why a run ended early. The values are the executables' exit statuses.
enum class Status { failed = 1, bad_input = 2, diverged = 3, stopped = 75 };

/// A collective function throws the same Error on every rank.
class DUNLIN_API Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}

  Status status() const noexcept { return status_; }

 private:
  Status status_;
};

}  // namespace dunlin
