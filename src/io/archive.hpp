#pragma once

#include "io/files.hpp"

#include <memory>
#include <optional>
#include <span>

struct archive;

namespace dunlin {

/// Streams the members of a tar or zip file.
class Archive {
 public:
  explicit Archive(const Path& path);

  /// Moves on to the next member, if there is one, and returns its name.
  std::optional<std::string> next();

  /// Fills `out` unless the member ends first, and returns the count.
  std::size_t read(std::span<char> out);

 private:
  [[noreturn]] void refuse_damage() const;

  Path path_;
  std::unique_ptr<archive, int (*)(archive*)> reader_;
};

}  // namespace dunlin
