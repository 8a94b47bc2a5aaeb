#pragma once

namespace dunlin {

/// std::pow must set errno, so it stays a call.
constexpr double square(double value) { return value * value; }

}  // namespace dunlin
