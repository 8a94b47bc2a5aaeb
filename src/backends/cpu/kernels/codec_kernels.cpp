#include "backends/cpu/kernels/codec_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"
#include "backends/formulas.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/codec_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

using Word = std::uint32_t;

template <class T>
HWY_INLINE Word float_bits(T value) {
  return std::bit_cast<Word>(static_cast<float>(value));
}
HWY_INLINE float float_of(Word bits) { return std::bit_cast<float>(bits); }

// Word i holds elements i and words + i.
template <class T>
void encode_bf16(const T* z, std::size_t size, Word* HWY_RESTRICT message) {
  const std::size_t words = (size + 1) / 2;
  for (std::size_t i = 0; i < words; ++i) message[i] = nearest_bf16(float_bits(z[i]));
  for (std::size_t i = words; i < size; ++i)
    message[i - words] |= nearest_bf16(float_bits(z[i])) << 16;
}

template <class T>
void add_bf16(const Word* message, T scale, T* HWY_RESTRICT z, std::size_t size) {
  const std::size_t words = (size + 1) / 2;
  for (std::size_t i = 0; i < words; ++i) z[i] += scale * float_of(message[i] << 16);
  for (std::size_t i = words; i < size; ++i)
    z[i] += scale * float_of(message[i - words] & 0xffff0000);
}

// Bit b of word i is the sign of element b × words + i, so that vectors of words meet vectors of
// elements.
template <class T>
void encode_signs(const T* z, std::size_t size, Word* HWY_RESTRICT message) {
  T sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < size; ++i) sum += std::abs(z[i]);
  *message++ = float_bits(sum / static_cast<T>(size));
  const std::size_t words = (size + 31) / 32;
  std::fill_n(message, words, 0);
  for (std::size_t first = 0, bit = 0; first < size; first += words, ++bit) {
    const Word mask = Word{1} << bit;
    const std::size_t count = std::min(words, size - first);
    for (std::size_t i = 0; i < count; ++i) message[i] |= z[first + i] < 0 ? mask : 0;
  }
}

template <class T>
void add_signs(const Word* message, T scale, T* HWY_RESTRICT z, std::size_t size) {
  const T magnitude = scale * float_of(*message++);
  const std::size_t words = (size + 31) / 32;
  for (std::size_t first = 0, bit = 0; first < size; first += words, ++bit) {
    const Word mask = Word{1} << bit;
    const std::size_t count = std::min(words, size - first);
    for (std::size_t i = 0; i < count; ++i)
      z[first + i] += (message[i] & mask) != 0 ? -magnitude : magnitude;
  }
}

/// The bits of the k-th largest magnitude, which order as the magnitudes do. A histogram of their
/// upper bits leaves few to select among.
template <class T>
Word kth_magnitude(const T* z, std::size_t size, std::size_t k, Word* few) {
  constexpr int shift = 19;
  std::array<Word, 1 << (31 - shift)> counts{};
  for (std::size_t i = 0; i < size; ++i) ++counts[float_bits(std::abs(z[i])) >> shift];
  Word bucket = counts.size() - 1;
  for (; counts[bucket] < k; --bucket) k -= counts[bucket];
  for (std::size_t i = 0, found = 0; found < counts[bucket]; ++i) {
    few[found] = float_bits(std::abs(z[i]));
    found += few[found] >> shift == bucket ? 1 : 0;
  }
  std::nth_element(few, few + k - 1, few + counts[bucket], std::greater());
  return few[k - 1];
}

template <class T>
void encode_largest(const T* z, std::size_t size, std::size_t kept, Word* message, Word* scratch) {
  const Word least = kth_magnitude(z, size, kept, scratch);
  std::size_t found = 0;
  for (const bool ties : {false, true}) {
    for (std::size_t i = 0; i < size && found < kept; ++i) {
      const Word magnitude = float_bits(std::abs(z[i]));
      message[found] = static_cast<Word>(i);
      found += (ties ? magnitude == least : magnitude > least) ? 1 : 0;
    }
  }
  for (std::size_t i = 0; i < kept; ++i) message[kept + i] = float_bits(z[message[i]]);
}

template <class T>
class Kernels final : public CodecKernels<T> {
 public:
  void encode(Codec codec, const T* z, std::size_t size, Word* message,
              Word* scratch) const override {
    if (codec.kind == Codec::Kind::bf16) return encode_bf16(z, size, message);
    if (codec.kind == Codec::Kind::top_k)
      return encode_largest(z, size, codec.kept, message, scratch);
    for (std::size_t first = 0; first < size; first += Codec::sign_block) {
      encode_signs(z + first, std::min(Codec::sign_block, size - first),
                   message + codec.words(first));
    }
  }

  void add_decoded(Codec codec, const Word* message, T scale, T* z,
                   std::size_t size) const override {
    if (codec.kind == Codec::Kind::bf16) return add_bf16(message, scale, z, size);
    if (codec.kind == Codec::Kind::top_k) {
      for (std::size_t i = 0; i < codec.kept; ++i)
        z[message[i]] += scale * float_of(message[codec.kept + i]);
      return;
    }
    for (std::size_t first = 0; first < size; first += Codec::sign_block) {
      add_signs(message + codec.words(first), scale, z + first,
                std::min(Codec::sign_block, size - first));
    }
  }
};

template <class T>
const CodecKernels<T>& instance() {
  static const Kernels<T> kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH_EACH_TYPE(CodecKernels, codec_kernels)
#endif
