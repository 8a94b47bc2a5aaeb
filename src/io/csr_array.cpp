#include "io/csr_array.hpp"

#include "base/fail.hpp"
#include "base/resources.hpp"

#include <algorithm>
#include <utility>

namespace dunlin {
namespace {

hdf5::Dimensions csr_dimensions(const hdf5::Reader& file, const std::string& name) {
  const hdf5::Attributes attributes = file.attributes(name);
  std::vector<std::string> formats{attributes.text("encoding-type"), attributes.text("format"),
                                   attributes.text("h5sparse_format")};
  if (file.has(name + "/format")) {
    for (const std::string& format : file.open(name + "/format").read_strings())
      formats.push_back(format);
  }
  if (attributes.has("MATLAB_sparse")) formats.emplace_back("csc");
  for (const std::string& format : formats) {
    if (format.empty() || format.starts_with("csr")) continue;
    refuse(
        "{} is sparse in the format {}, and Dunlin reads CSR; convert it with SciPy's tocsr(), or "
        "make it dense",
        file.title(name), format);
  }
  hdf5::Dimensions dimensions = file.dimensions(name);
  if (dimensions.size() != 2) {
    refuse("{} is sparse, and needs the attribute 'shape', which is (samples, features)",
           file.title(name));
  }
  return dimensions;
}

}  // namespace

CsrArray::CsrArray(const hdf5::Reader& file, const std::string& name)
    : name_(file.title(name)),
      dimensions_(csr_dimensions(file, name)),
      data_(file, name + "/data"),
      indices_(file.open(name + "/indices")),
      indptr_(file.open(name + "/indptr")) {
  for (const hdf5::Array* index : {&indices_, &indptr_}) {
    if (H5Tget_class(index->type()) != H5T_INTEGER) refuse("{} must hold integers", index->name());
  }
  const hdf5::Dimensions values{data_.stored().rows()};
  if (data_.stored().dimensions() != values || indices_.dimensions() != values ||
      indptr_.dimensions() != hdf5::Dimensions{dimensions_[0] + 1}) {
    refuse(
        "{} is not a CSR matrix of the shape {}: its data is {}, its indices are {} and its indptr "
        "is {}",
        name_, hdf5::to_string(dimensions_), hdf5::to_string(data_.stored().dimensions()),
        hdf5::to_string(indices_.dimensions()), hdf5::to_string(indptr_.dimensions()));
  }
  if (starts({0, 1})[0] != 0 || stored({0, dimensions_[0]}) != values[0]) {
    refuse("{} must go from 0 to {}, the number of values", indptr_.name(), values[0]);
  }
}

std::vector<std::int64_t> CsrArray::starts(Range places) const {
  std::vector<std::int64_t> starts(places.size);
  indptr_.read(places, H5T_NATIVE_INT64, starts.data());
  std::int64_t least = 0;
  for (std::size_t i = 0; i < places.size; least = starts[i++]) {
    if (starts[i] >= least && static_cast<std::size_t>(starts[i]) <= indices_.rows()) continue;
    refuse("{} must ascend from 0 to {}, the number of values, and has {} at place {}",
           indptr_.name(), indices_.rows(), starts[i], places.first + i);
  }
  return starts;
}

std::size_t CsrArray::stored(Range rows) const {
  return std::max<std::int64_t>(starts({rows.end(), 1})[0] - starts({rows.first, 1})[0], 0);
}

Samples CsrArray::read(Range rows) const {
  const std::vector<std::int64_t> bounds = starts({rows.first, rows.size + 1});
  const Range places{static_cast<std::size_t>(bounds[0]),
                     static_cast<std::size_t>(bounds.back() - bounds[0])};
  require_own_memory(40 * static_cast<double>(places.size), "a block of " + name_);
  std::vector<std::int64_t> indices(places.size);
  std::vector<double> data(places.size);
  indices_.read(places, H5T_NATIVE_INT64, indices.data());
  data_.read(places, H5T_NATIVE_DOUBLE, data.data());

  SparsePattern pattern;
  pattern.columns.reserve(places.size);
  std::vector<std::pair<std::int64_t, double>> entries;
  for (std::size_t row = 0; row < rows.size; ++row) {
    entries.clear();
    for (std::int64_t i = bounds[row] - bounds[0]; i < bounds[row + 1] - bounds[0]; ++i) {
      entries.emplace_back(indices[i], data[i]);
    }
    const auto column_of = [](const auto& entry) { return entry.first; };
    if (!std::ranges::is_sorted(entries, {}, column_of))
      std::ranges::stable_sort(entries, {}, column_of);
    for (std::int64_t previous = -1; const auto& [column, value] : entries) {
      if (static_cast<hsize_t>(column) >= dimensions_[1]) {
        refuse("{} has {} features, and the column {} in row {} (counting from 0)", name_,
               dimensions_[1], column, rows.first + row);
      }
      const bool repeats = std::exchange(previous, column) == column;
      if (!repeats) pattern.columns.push_back(static_cast<std::uint32_t>(column));
      double& sum = data[pattern.columns.size() - 1];
      sum = repeats ? sum + value : value;
    }
    pattern.starts.push_back(pattern.columns.size());
  }
  data.resize(pattern.columns.size());
  return {.shape = {.channels = dimensions_[1]},
          .values = std::move(data),
          .sparse = std::move(pattern)};
}

}  // namespace dunlin
