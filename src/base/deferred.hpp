#pragma once

#include <exception>
#include <utility>

namespace dunlin {

/// Holds an exception back until the work that others wait for, such as a step's exchanges, is
/// over.
class DeferredError {
 public:
  template <class Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (...) {
      if (!held_) held_ = std::current_exception();
    }
  }

  void rethrow() {
    if (held_) std::rethrow_exception(std::exchange(held_, nullptr));
  }

 private:
  std::exception_ptr held_;
};

}  // namespace dunlin
