#pragma once

#include <dunlin/base/range.hpp>

#include <cstdint>

namespace dunlin {

/// How a vector is made into a short message of 32-bit words.
struct Codec {
  enum class Kind {
    bf16,  ///< each element's upper 16 bits, rounded
    sign,  ///< for each block its mean magnitude, then a bit per element
    top_k  ///< the positions of the `kept` largest elements, then their values
  };

  static constexpr std::size_t sign_block = 512;

  Kind kind = Kind::bf16;
  std::size_t kept = 0;

  constexpr std::size_t words(std::size_t size) const {
    if (kind == Kind::sign) return ceil_div(size, sign_block) + ceil_div<std::size_t>(size, 32);
    return kind == Kind::bf16 ? ceil_div<std::size_t>(size, 2) : 2 * kept;
  }
};

}  // namespace dunlin
