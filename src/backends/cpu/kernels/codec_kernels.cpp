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

/// Calls visit(i, the bits of |zᵢ|) in order, for the elements whose bits lie in
/// [least, least + span]. The bits order as the magnitudes do.
template <class T, class Visit>
HWY_INLINE void scan(const T* z, std::size_t size, Word least, Word span, const Visit& visit) {
  constexpr std::size_t block = 16;
  const auto bits = [z](std::size_t i) DUNLIN_INLINE { return float_bits(z[i]) & 0x7fffffff; };
  std::size_t first = 0;
  for (; first + block <= size; first += block) {
    Word wanted = 0;
#pragma omp simd reduction(| : wanted)
    for (Word j = 0; j < block; ++j) wanted |= (bits(first + j) - least <= span ? Word{1} : 0) << j;
    for (; wanted != 0; wanted &= wanted - 1) {
      const std::size_t i = first + std::countr_zero(wanted);
      visit(i, bits(i));
    }
  }
  for (; first < size; ++first) {
    if (bits(first) - least <= span) visit(first, bits(first));
  }
}

/// Those of the k-th largest magnitude. A histogram of their upper bits leaves few to select among,
/// and one of a sample spares it most elements.
template <class T>
Word kth_magnitude(const T* z, std::size_t size, std::size_t k, Word* few) {
  constexpr int shift = 19;
  constexpr std::size_t stride = 61;
  std::array<Word, 1 << (31 - shift)> counts{};
  // The bucket of the rank-th largest, and how many lie above it.
  const auto find = [&](std::size_t rank) {
    Word bucket = counts.size() - 1;
    std::size_t above = 0;
    for (; bucket > 0 && above + counts[bucket] < rank; --bucket) above += counts[bucket];
    return std::pair(bucket, above);
  };
  for (std::size_t i = 0; i < size; i += stride) ++counts[float_bits(std::abs(z[i])) >> shift];
  for (const Word floor : {find(5 * k / 4 / stride + 16).first << shift, Word{0}}) {
    counts = {};
    scan(z, size, floor, 0x7fffffff - floor,
         [&](std::size_t /*i*/, Word bits) { ++counts[bits >> shift]; });
    if (find(k).first << shift >= floor) break;
  }
  const auto [bucket, above] = find(k);
  Word* end = few;
  scan(z, size, bucket << shift, (1 << shift) - 1,
       [&](std::size_t /*i*/, Word bits) { *end++ = bits; });
  std::nth_element(few, few + (k - above - 1), end, std::greater());
  return few[k - above - 1];
}

template <class T>
void encode_largest(const T* z, std::size_t size, std::size_t kept, Word* message, Word* scratch) {
  const Word least = kth_magnitude(z, size, kept, scratch);
  std::size_t found = 0;
  std::size_t ties = 0;
  scan(z, size, least, 0x7fffffff - least, [&](std::size_t i, Word bits) {
    (bits > least ? message[found++] : scratch[ties++]) = static_cast<Word>(i);
  });
  std::copy_n(scratch, kept - found, message + found);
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
