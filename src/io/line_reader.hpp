#pragma once

#include "io/input_stream.hpp"

#include <optional>

namespace dunlin {

inline constexpr std::size_t most_line_bytes = 64'000'000;

/// The lines of a text file of any size, whichever system's line ends it has.
class LineReader {
 public:
  explicit LineReader(const Path& path);

  const std::string& file() const { return input_.name(); }

  /// Without its end, and valid until the next call.
  std::optional<std::string_view> next();

  /// Of the last line, from 1.
  std::size_t number() const { return number_; }

 private:
  bool read_more();

  InputStream input_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::size_t number_ = 0;
  bool after_return_ = false;
};

}  // namespace dunlin
