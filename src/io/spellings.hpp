#pragma once

#include "io/columns.hpp"

#include <unordered_map>

namespace dunlin {

/// The texts of a column, numbered as they first appear.
class Spellings {
 public:
  struct Use {
    std::size_t number = 0;
    std::size_t count = 0;
  };

  std::size_t size() const { return uses_.size(); }
  Use* find(std::string_view text);
  Use& add(std::string_view text);

  /// How often each occurs.
  std::vector<std::size_t> counts() const;

  /// Adds the new categories to `column` in name order, and returns each text's category.
  /// Spellings that differ only in letter case are one category, with a remark.
  std::vector<std::size_t> merge_into(Column& column, std::vector<std::string>& remarks) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, Use, Hash, std::equal_to<>> uses_;
};

}  // namespace dunlin
