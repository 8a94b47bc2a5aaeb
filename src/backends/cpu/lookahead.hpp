#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace dunlin::cpu {

/// Memory that will be needed next. Products, which leave the memory bus idle, fetch it as they go.
class Lookahead {
 public:
  void clear() { count_ = 0; }

  template <class T>
  void add(const T* data, std::size_t size) {
    if (count_ < spans_.size()) spans_[count_++] = std::as_bytes(std::span(data, size));
  }

  /// The start of the next `bytes` to fetch, or null if none are left.
  const std::byte* take(std::size_t bytes) {
    if (count_ == 0) return nullptr;
    std::span<const std::byte>& last = spans_[count_ - 1];
    const std::byte* start = last.data();
    if (last.size() > bytes) {
      last = last.subspan(bytes);
    } else {
      --count_;
    }
    return start;
  }

 private:
  std::array<std::span<const std::byte>, 8> spans_;
  std::size_t count_ = 0;
};

}  // namespace dunlin::cpu
