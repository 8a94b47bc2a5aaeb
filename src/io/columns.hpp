#pragma once

#include "io/hdf5_reader.hpp"
#include "io/hdf5_writer.hpp"

#include <optional>

namespace dunlin {

/// A column of a table, and the features that it becomes.
struct Column {
  enum class Kind {
    number,
    date,      ///< in days since 1970
    category,  ///< a feature of 0 or 1 for each category; as the label, the category's number
    unused
  };

  std::string name;
  Kind kind = Kind::number;
  std::vector<std::string> categories = {};
  std::vector<double> means = {};  ///< of its features, over the cells that are not missing
  std::string format = {};         ///< the pattern of dates, or the decimal mark and " UNIT"

  std::size_t width() const;
};

/// How a source became features. With it, new data is encoded as the old was.
struct Columns {
  std::size_t features = 0;               ///< all that is known of an array
  std::vector<Column> table = {};         ///< in the source's order, if that was a table
  std::optional<std::size_t> label = {};  ///< its place in `table`
  bool named = false;                     ///< whether the table had a header
  std::string missing = {};               ///< what filled missing cells: mean, zero or nothing
  std::string na = {};                    ///< the user's words for a missing cell
  std::optional<int> first_index = {};    ///< 0 or 1, if the source was LIBSVM
  std::optional<int> bits = {};           ///< 8 or 16, if the source was images

  bool is_feature(std::size_t column) const {
    return column != label && table[column].kind != Column::Kind::unused;
  }

  /// Such as "year" and "island=Dream". Empty unless the source was a table.
  std::vector<std::string> feature_names() const;
};

inline constexpr const char* feature_names_dataset = "feature_names";

/// Into the group /columns, with /feature_names for people to read.
void write_columns(hdf5::Writer& file, const Columns& columns);

/// Nothing if the file has none.
std::optional<Columns> read_columns(const hdf5::Reader& file);

/// Refuses `other` if both files describe their columns, and its features or labels mean something
/// else than those of `known`. Each is an HDF5 file or a folder of shards.
void require_same_columns(const Path& known, const Path& other);

}  // namespace dunlin
