#include "base/fail.hpp"
#include "io/columns.hpp"
#include "io/data_file.hpp"
#include "io/text.hpp"

#include <algorithm>

namespace dunlin {
namespace {

/// What each feature means, in any spelling. Without a header, a column is known by its place.
std::vector<std::string> feature_keys(Columns columns, bool by_name) {
  for (Column& column : columns.table) {
    column.name =
        (by_name ? name_key(column.name) : "") + (column.kind == Column::Kind::date ? " date" : "");
    for (std::string& category : column.categories) category = value_key(category);
  }
  return columns.feature_names();
}

std::string difference(const Columns& known, const Columns& other) {
  if (known.first_index && other.first_index && known.first_index != other.first_index) {
    return fmt::format("its indices count from {}, and those from {}", *other.first_index,
                       *known.first_index);
  }
  if (known.bits && other.bits && known.bits != other.bits) {
    return fmt::format("its images have {} bits, and those {}", *other.bits, *known.bits);
  }
  if (known.table.empty() || other.table.empty()) return {};
  const bool by_name = known.named && other.named;
  const std::vector<std::string> keys = feature_keys(known, by_name);
  const std::vector<std::string> other_keys = feature_keys(other, by_name);
  if (keys != other_keys) {
    const std::size_t j = std::ranges::mismatch(keys, other_keys).in1 - keys.begin();
    const auto name = [j](const Columns& columns) {
      return j < columns.features ? excerpt(columns.feature_names()[j]) : "absent";
    };
    return fmt::format("feature {} is {} here, and {} there", j + 1, name(other), name(known));
  }
  if (known.label && other.label &&
      known.table[*known.label].kind != other.table[*other.label].kind) {
    return "the labels of one are numbers, and those of the other are not";
  }
  return {};
}

}  // namespace

void require_same_columns(const Path& known, const Path& other) {
  const auto columns_in = [](const Path& path) {
    return read_columns(hdf5::Reader(list_data_files(path)[0]));
  };
  const auto other_columns = known == other ? std::nullopt : columns_in(other);
  const auto known_columns = other_columns ? columns_in(known) : std::nullopt;
  if (!known_columns || !other_columns) return;
  const std::string fault = difference(*known_columns, *other_columns);
  if (fault.empty()) return;
  refuse("{} has other columns than {}: {}; import it again with --like {}", other.string(),
         known.string(), fault, known.string());
}

}  // namespace dunlin
