#include "io/sample_array.hpp"

#include "base/fail.hpp"
#include "data/sparse.hpp"
#include "io/limits.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace dunlin {
namespace {

using FourAxes = std::array<std::size_t, 4>;

/// Puts in order the elements of an array whose axis i has `sides[i]` of them, `steps[i]` apart.
template <std::size_t Bytes>
void gather_axes(const char* in, FourAxes sides, FourAxes steps, char* out) {
  constexpr std::size_t tile = 16;  // rows that share the lines of the cache
  const std::size_t features = sides[1] * sides[2] * sides[3];
  for (std::size_t first = 0; first < sides[0]; first += tile) {
    const Range rows = Range{0, sides[0]}.piece(first, tile);
    std::size_t feature = 0;
    for (std::size_t a = 0; a < sides[1]; ++a) {
      for (std::size_t b = 0; b < sides[2]; ++b) {
        for (std::size_t c = 0; c < sides[3]; ++c, ++feature) {
          const char* from = in + (a * steps[1] + b * steps[2] + c * steps[3]) * Bytes;
          for (std::size_t row = rows.first; row < rows.end(); ++row) {
            std::memcpy(out + (row * features + feature) * Bytes, from + row * steps[0] * Bytes,
                        Bytes);
          }
        }
      }
    }
  }
}

void permute_axes(const char* in, const hdf5::Dimensions& stored, const Axes& axes,
                  std::size_t bytes, char* out) {
  FourAxes sides{1, 1, 1, 1};
  FourAxes steps{1, 1, 1, 1};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    sides[i] = stored[axes[i]];
    for (std::size_t later = axes[i] + 1; later < stored.size(); ++later) steps[i] *= stored[later];
  }
  if (bytes == 1) gather_axes<1>(in, sides, steps, out);
  if (bytes == 2) gather_axes<2>(in, sides, steps, out);
  if (bytes == 4) gather_axes<4>(in, sides, steps, out);
  if (bytes == 8) gather_axes<8>(in, sides, steps, out);
}

}  // namespace

SampleArray::SampleArray(const hdf5::Reader& file, const std::string& name, Axes axes)
    : name_(file.title(name)), axes_(std::move(axes)) {
  if (file.is_sparse(name)) {
    dimensions_ = sparse_.emplace(file, name).dimensions();
    if (!is_in_order()) refuse("{} is sparse, so its rows must be the samples", name_);
  } else {
    const hdf5::Array& stored = dense_.emplace(file, name, axes_.empty() ? 0 : axes_[0]).stored();
    for (const std::size_t axis : axes_) dimensions_.push_back(stored.dimensions()[axis]);
  }
  require_within_limits();
}

void SampleArray::require_within_limits() const {
  double features = 1;
  for (std::size_t i = 1; i < dimensions_.size(); ++i)
    features *= static_cast<double>(dimensions_[i]);
  if (dimensions_.empty() || dimensions_.size() > 4 || features == 0) {
    refuse("{} has the shape {}, not (samples, features) or (samples, height, width[, channels])",
           name_, hdf5::to_string(dimensions_));
  }
  require_at_most(name_, features, "values per sample", most_features);
  require_at_most(name_, static_cast<double>(rows()), "samples", most_samples);
  require_at_most(name_, bytes(), "bytes unpacked", most_unpacked_bytes);
}

Shape SampleArray::shape() const {
  const hdf5::Dimensions& d = dimensions_;
  if (d.size() <= 2) return {.channels = d.size() == 2 ? d[1] : 1};
  return {d[1], d[2], d.size() == 4 ? d[3] : 1};
}

std::string SampleArray::type_name() const {
  if (!sparse_) return hdf5::type_name(type());
  return fmt::format("sparse {} with {} values", hdf5::type_name(type()),
                     sparse_->stored({0, rows()}));
}

bool SampleArray::is_in_order() const { return std::is_sorted(axes_.begin(), axes_.end()); }

double SampleArray::bytes() const {
  const auto each = static_cast<double>(H5Tget_size(type()));
  if (sparse_) return each * static_cast<double>(sparse_->stored({0, rows()}));
  return each * static_cast<double>(rows()) * static_cast<double>(row_size());
}

std::vector<Range> SampleArray::blocks(Range rows) const {
  std::vector<Range> all;
  for (std::size_t first = rows.first; first < rows.end(); first = all.back().end()) {
    all.push_back(first_block({first, rows.end() - first}));
  }
  return all;
}

Range SampleArray::first_block(Range rest) const {
  constexpr std::size_t most_values = 1 << 20;
  if (!sparse_) {
    // Across the stored order, each feature's part of a block is a call to the system.
    const std::size_t least =
        axes_[0] == 0 ? 1 : std::min<std::size_t>(128, ceil_div(8 * most_values, row_size()));
    return rest.piece(rest.first, std::max(ceil_div(most_values, row_size()), least));
  }
  Range rows = rest.piece(rest.first, most_values / 64);
  while (rows.size > 1 && sparse_->stored(rows) > most_values) rows.size /= 2;
  return rows;
}

void SampleArray::read(Range rows, hid_t as, void* out) const {
  const std::size_t bytes = H5Tget_size(as);
  if (sparse_) {
    Samples samples = sparse_->read(rows);
    make_dense(samples);
    auto& values = std::get<std::vector<double>>(samples.values);
    H5Tconvert(H5T_NATIVE_DOUBLE, as, values.size(), values.data(), nullptr, H5P_DEFAULT);
    std::memcpy(out, values.data(), values.size() * bytes);
    return;
  }
  if (is_in_order()) return dense_->read(rows, as, out);
  std::vector<char> slices(rows.size * row_size() * bytes);
  dense_->read(rows, as, slices.data());
  hdf5::Dimensions stored = dense_->stored().dimensions();
  stored[axes_[0]] = rows.size;
  permute_axes(slices.data(), stored, axes_, bytes, static_cast<char*>(out));
}

Samples SampleArray::read(Range rows) const {
  if (sparse_) return sparse_->read(rows);
  std::vector<double> values(rows.size * row_size());
  read(rows, H5T_NATIVE_DOUBLE, values.data());
  return {shape(), std::move(values)};
}

}  // namespace dunlin
