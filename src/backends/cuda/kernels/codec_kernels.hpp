#pragma once

#include "backends/cuda/kernels/elements.hpp"

// The messages of a Codec, laid out as on the CPU, so that neighbours may differ in their devices.

namespace dunlin::cuda {

using Word = std::uint32_t;

/// The words of a whole block of signs: its mean magnitude, then its bits.
inline constexpr std::size_t sign_block_words = Codec{Codec::Kind::sign}.words(Codec::sign_block);

/// The elements of one block of signs.
DUNLIN_ANY_DEVICE Range signs_in(std::size_t block, std::size_t size) {
  return Range{0, size}.piece(block * Codec::sign_block, Codec::sign_block);
}

/// Writes one word of a message of bf16 or signs.
template <class T>
struct Encode {
  Codec codec;
  const T* z;
  std::size_t size = 0;
  Word* message = nullptr;

  DUNLIN_ANY_DEVICE void operator()(std::size_t word) const {
    if (codec.kind == Codec::Kind::bf16) {
      message[word] = rounded(word) | rounded(codec.words(size) + word) << 16;
      return;
    }
    const Range block = signs_in(word / sign_block_words, size);
    const std::size_t place = word % sign_block_words;
    message[word] = place == 0 ? mean_magnitude(block) : signs(block, place - 1);
  }

  DUNLIN_ANY_DEVICE Word rounded(std::size_t i) const {
    return i < size ? bf16_bits(static_cast<float>(z[i])) : 0;
  }

  DUNLIN_ANY_DEVICE Word mean_magnitude(Range block) const {
    T sum = 0;
    for (std::size_t i = block.first; i < block.end(); ++i) sum += std::abs(z[i]);
    return std::bit_cast<Word>(static_cast<float>(sum / static_cast<T>(block.size)));
  }

  DUNLIN_ANY_DEVICE Word signs(Range block, std::size_t word) const {
    const auto words = ceil_div<std::size_t>(block.size, 32);
    Word bits = 0;
    for (std::size_t i = word, bit = 0; i < block.size; i += words, ++bit) {
      if (z[block.first + i] < 0) bits |= Word{1} << bit;
    }
    return bits;
  }
};

/// Adds scale × one of the elements that a message stands for.
template <class T>
struct AddDecoded {
  Codec codec;
  const Word* message = nullptr;
  T scale;
  T* z;
  std::size_t size = 0;

  std::size_t threads() const { return codec.kind == Codec::Kind::top_k ? codec.kept : size; }

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    z[codec.kind == Codec::Kind::top_k ? message[i] : i] += scale * std::bit_cast<float>(bits(i));
  }

  DUNLIN_ANY_DEVICE Word bits(std::size_t i) const {
    if (codec.kind == Codec::Kind::top_k) return message[codec.kept + i];
    if (codec.kind == Codec::Kind::bf16) {
      const std::size_t words = codec.words(size);
      return i < words ? message[i] << 16 : message[i - words] & 0xffff0000;
    }
    const Word* block = message + i / Codec::sign_block * sign_block_words;
    const auto words = ceil_div<Word>(signs_in(i / Codec::sign_block, size).size, 32);
    const Word place = i % Codec::sign_block;
    return block[0] ^ (block[1 + place % words] >> (place / words) << 31);
  }
};

}  // namespace dunlin::cuda
