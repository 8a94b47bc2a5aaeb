#pragma once

#include "base/fail.hpp"

namespace dunlin {

// Above what users bring, and below what would overflow an index.
inline constexpr std::size_t most_features = 100'000'000;
inline constexpr double most_samples = 1e10;
inline constexpr double most_unpacked_bytes = 1e12;
inline constexpr std::size_t most_class_names = 100'000;

inline void require_at_most(std::string_view name, double count, std::string_view unit,
                            double most) {
  if (count > most) refuse("{} has {:g} {}, and the limit is {:g}", name, count, unit, most);
}

}  // namespace dunlin
