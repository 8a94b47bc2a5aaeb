#pragma once

#include "io/files.hpp"

#include <span>

namespace dunlin::report {

/// A user's text as one line of valid UTF-8.
std::string printable(std::string_view text);

/// The same for an element or an attribute of HTML or SVG.
std::string markup(std::string_view text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// 0.125, 4500 or 1.8×10⁻⁵, with at most so many significant digits.
std::string number_text(double value, int digits = 3);

/// 10⁻⁵
std::string power_of_ten(int exponent);

/// "1 run", "2 runs"
std::string counted(std::size_t count, std::string_view noun);

/// The deepest folder above all of these absolute paths.
Path common_parent(std::span<const Path> paths);

}  // namespace dunlin::report
