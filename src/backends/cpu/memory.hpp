#pragma once

#include <dunlin/base/range.hpp>

#include <array>
#include <cstddef>
#include <memory>

namespace dunlin::cpu {

inline constexpr std::size_t cache_line = 64;

/// At least `size` elements, and an odd number of cache lines. Rows of this pitch spread over all
/// the sets of a cache.
template <class T>
constexpr std::size_t odd_lines(std::size_t size) {
  constexpr std::size_t line = cache_line / sizeof(T);
  return (ceil_div(size, line) | 1) * line;
}

/// Zeros, aligned to a cache line. A large block takes no memory until it is used, and then takes
/// huge pages, which speed up the copies between ranks too.
class Memory {
 public:
  explicit Memory(std::size_t bytes = 0);

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  std::shared_ptr<void> block_;
  std::byte* data_;
  std::size_t size_;
};

/// Working space. It only grows, so steps after the first allocate nothing.
class Scratch {
 public:
  /// An array of each length, of unknown contents. They hold until the next call.
  template <class T, class... Lengths>
  std::array<T*, sizeof...(Lengths)> arrays(Lengths... lengths) {
    const auto bytes = [](std::size_t length) {
      return (ceil_div(length * sizeof(T), cache_line) + 1) * cache_line;
    };
    reserve((bytes(lengths) + ...));
    std::byte* end = memory_.data();
    return {reinterpret_cast<T*>((end += bytes(lengths)) - bytes(lengths))...};
  }

  template <class T>
  T* array(std::size_t length) {
    return arrays<T>(length)[0];
  }

  void reserve(std::size_t bytes) {
    if (bytes > memory_.size()) memory_ = Memory(bytes);
  }

  std::size_t size() const { return memory_.size(); }

 private:
  Memory memory_;
};

}  // namespace dunlin::cpu
