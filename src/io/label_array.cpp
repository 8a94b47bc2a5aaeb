#include "io/label_array.hpp"

#include "base/fail.hpp"
#include "io/limits.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace dunlin {

std::optional<std::size_t> label_axis(const hdf5::Dimensions& dimensions, std::size_t samples,
                                      bool prefer_last) {
  const auto long_axes = std::ranges::count_if(dimensions, [](hsize_t side) { return side != 1; });
  if (long_axes > 1 && dimensions.size() > 2) return std::nullopt;
  if (samples == 1 && long_axes > 0 && dimensions.size() != 2) return std::nullopt;
  if (dimensions.empty()) return samples == 1 ? std::optional<std::size_t>(0) : std::nullopt;
  if (prefer_last && dimensions.back() == samples) return dimensions.size() - 1;
  const auto found = std::ranges::find(dimensions, samples);
  if (found == dimensions.end()) return std::nullopt;
  return found - dimensions.begin();
}

LabelArray::LabelArray(const hdf5::Reader& file, const std::string& name,
                       const SampleArray& samples)
    : name_(file.title(name)),
      rows_(samples.rows()),
      categorical_(file.has(name + "/codes") && file.has(name + "/categories")) {
  const std::string dataset = categorical_ ? name + "/codes" : name;
  dimensions_ = file.open(dataset).dimensions();
  const auto axis = label_axis(dimensions_, rows_, file.order(dataset) != hdf5::Order::rows);
  axis_ = axis.value_or(0);
  if (file.open(dataset).is_text()) {
    text_ = file.open(dataset, axis_);
  } else {
    numbers_.emplace(file, dataset, axis_);
  }
  width_ = (text_ ? *text_ : numbers_->stored()).slice_size(axis_);
  if (!axis && label_axis(dimensions_, samples.dimensions().back())) {
    refuse_shape("; if the samples are columns, import them with --transpose");
  }
  if (!axis || width_ == 0 || width_ > (text_ ? 1 : most_class_names)) refuse_shape();
  if (text_) collect_names();
  if (numbers_) names_ = numbers_->stored().enumerators();
  if (names_ == std::vector<std::string>{"FALSE", "TRUE"}) names_.clear();  // h5py's booleans
  if (categorical_) names_ = file.open(name + "/categories").read_strings();
  if (categorical_ && names_.empty()) {
    for (const double value : file.open(name + "/categories").read_all<double>()) {
      names_.push_back(fmt::format("{}", value));
    }
  }
}

void LabelArray::refuse_shape(const std::string& remark) const {
  refuse("{} has the shape {}, and {} samples need one label or value each{}", name_,
         hdf5::to_string(dimensions_), rows_, remark);
}

hid_t LabelArray::type() const {
  return numbers_ && width_ == 1 ? numbers_->type() : H5T_NATIVE_INT32;
}

void LabelArray::collect_names() {
  const std::size_t step = rows_per_block(H5Tget_size(text_->type()) + 64);
  std::set<std::string> seen;
  for (std::size_t first = 0; first < rows_; first += step) {
    for (std::string& label : text_->read_strings(Range{0, rows_}.piece(first, step), axis_)) {
      if (!label.empty()) seen.insert(std::move(label));
    }
    if (seen.size() > most_class_names) {
      refuse("{} has more than {} different labels", name_, most_class_names);
    }
  }
  names_.assign(seen.begin(), seen.end());
}

std::vector<Range> LabelArray::blocks() const {
  const std::size_t step = rows_per_block(sizeof(double));
  std::vector<Range> all;
  for (std::size_t first = 0; first < rows_; first += step) {
    all.push_back(Range{0, rows_}.piece(first, step));
  }
  return all;
}

std::vector<double> LabelArray::read(Range rows) const {
  const std::size_t step =
      rows_per_block(text_ ? H5Tget_size(text_->type()) + 64 : width_ * sizeof(double));
  std::vector<double> labels;
  labels.reserve(rows.size);
  for (std::size_t first = rows.first; first < rows.end(); first += step) {
    const Range block = rows.piece(first, step);
    std::vector<double> values =
        text_ ? read_text(block) : std::vector<double>(block.size * width_);
    if (numbers_) numbers_->read(block, H5T_NATIVE_DOUBLE, values.data());
    if (width_ > 1) values = decode_one_hot(block, values);
    labels.append_range(values);
  }
  if (categorical_) std::ranges::replace(labels, -1, NAN);
  return labels;
}

std::vector<double> LabelArray::read_text(Range rows) const {
  std::vector<double> labels;
  for (const std::string& label : text_->read_strings(rows, axis_)) {
    const auto place = std::lower_bound(names_.begin(), names_.end(), label) - names_.begin();
    labels.push_back(label.empty() ? NAN : static_cast<double>(place));
  }
  return labels;
}

std::vector<double> LabelArray::decode_one_hot(Range rows, std::span<const double> values) const {
  std::vector<double> labels(rows.size);
  for (std::size_t row = 0; row < rows.size; ++row) {
    std::size_t zeros = 0;
    std::size_t ones = 0;
    for (std::size_t k = 0; k < width_; ++k) {
      const double value = values[axis_ == 0 ? row * width_ + k : k * rows.size + row];
      if (value == 0) ++zeros;
      if (value != 1) continue;
      ++ones;
      labels[row] = static_cast<double>(k);
    }
    if (ones == 1 && zeros == width_ - 1) continue;
    refuse_shape(fmt::format("; row {} (counting from 0) is not one-hot", rows.first + row));
  }
  return labels;
}

}  // namespace dunlin
