#pragma once

#include "io/text.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace dunlin {

/// Reads the finite numbers of a text, correctly rounded, faster than std::from_chars
/// where they are short.
class DecimalReader {
 public:
  /// With the mark 0, only whole numbers are read.
  explicit DecimalReader(char mark = '.') : mark_(mark == 0 ? '\n' : mark) {}

  /// Takes a number off the start of `text`. NaN if there is none; `text` is then unspecified.
  double take(std::string_view& text) {
    if (long_ones_ > 0) return take_long(text);
    const char* end = text.data() + text.size();
    const bool negative = text.starts_with('-');
    const char* first = text.data() + (negative ? 1 : 0);
    const char* next = first;
    std::uint64_t digits = 0;
    const auto take_digits = [&] {
      for (; next != end && is_digit(*next); ++next) digits = 10 * digits + (*next - '0');
    };
    take_digits();
    const char* mark = next;
    if (next != end && *next == mark_) {
      ++next;
      if (end - next < 8 || take_up_to_eight(next, digits)) take_digits();
    }
    if (mark == first || next - first > 16 || digits > 1ULL << 53 ||
        (next != end && (*next | ' ') == 'e')) {
      if (mark_ != '.') return NAN;
      if (mark != first) long_ones_ = 4;
      return take_long(text);
    }
    text = {next, end};
    // Both are exact as doubles, so their quotient is rounded once (Clinger, 1990).
    return signs[negative ? 1 : 0] * static_cast<double>(static_cast<std::int64_t>(digits)) /
           divisors[next - mark];
  }

 private:
  static constexpr std::array<double, 2> signs{1, -1};
  static constexpr std::array<double, 17> divisors{1,   1,   1e1,  1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

  /// Without a branch on their number, which varies at random. Returns whether there were eight.
  static bool take_up_to_eight(const char*& next, std::uint64_t& digits) {
    static_assert(std::endian::native == std::endian::little);
    static constexpr std::array<std::uint64_t, 9> powers{
        1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, next, sizeof word);
    word ^= '0' * ones;
    const int count = std::countr_zero(((word + 0x76 * ones) | word) & 0x80 * ones) / 8;
    if (count == 0) return false;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    digits = digits * powers[count] + ((word * 10'000 + (word >> 32)) & 0xffffffff);
    next += count;
    return count == 8;
  }

  double take_long(std::string_view& text) {
    double value = NAN;
    const std::size_t length =
        std::from_chars(text.data(), text.data() + text.size(), value).ptr - text.data();
    text.remove_prefix(length);
    if (length <= 16 && long_ones_ > 0) --long_ones_;
    return std::isfinite(value) ? value : NAN;
  }

  char mark_;
  int long_ones_ = 0;  ///< positive while long numbers come, which would be scanned twice
};

}  // namespace dunlin
