#pragma once

#include <dunlin/base/export.h>

#include <cstddef>

namespace dunlin {

class Vector;

/// Host memory through which vectors travel whose own memory the host may not use. Its copies run
/// in order, beside the device's kernels. None throws, since the neighbours must still be served:
/// the device reports a failure when it is next read.
class DUNLIN_API Staging {
 public:
  virtual ~Staging() = default;

  virtual std::byte* data() noexcept = 0;

  /// Starts copying z to `data`, once the device has done all that it was asked so far.
  virtual void download(const Vector& z) noexcept = 0;

  /// Starts filling z from the bytes at `from`, which lie in this memory.
  virtual void upload(const std::byte* from, Vector& z) noexcept = 0;

  /// Whether the copies have ended.
  virtual bool ready() noexcept = 0;

  /// Makes the device's later work wait for the copies. The host does not wait.
  virtual void join() noexcept = 0;
};

}  // namespace dunlin
