#include "io/hdf5_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dunlin::hdf5 {

std::string to_string(const Dimensions& dimensions) {
  return fmt::format("({})", fmt::join(dimensions, ", "));
}

Handle make_space(const Dimensions& dimensions, const hsize_t* largest) {
  return H5Screate_simple(static_cast<int>(dimensions.size()), dimensions.data(), largest);
}

Array::Array(Handle dataset, std::string name)
    : dataset_(std::move(dataset)), name_(std::move(name)) {
  const Attempt attempt(Status::bad_input, "cannot read " + name_);
  type_ = attempt.check(H5Dget_type(dataset_));
  const Handle space = attempt.check(H5Dget_space(dataset_));
  dimensions_.resize(attempt.check(H5Sget_simple_extent_ndims(space)));
  H5Sget_simple_extent_dims(space, dimensions_.data(), nullptr);
}

std::size_t Array::row_size() const {
  std::size_t size = 1;
  for (std::size_t i = 1; i < dimensions_.size(); ++i) size *= dimensions_[i];
  return size;
}

bool Array::is_numeric() const {
  const H5T_class_t kind = H5Tget_class(type_);
  return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
}

std::string Array::type_name() const {
  const std::size_t bits = 8 * H5Tget_size(type_);
  if (H5Tget_class(type_) == H5T_FLOAT) return fmt::format("float{}", bits);
  return fmt::format("{}int{}", H5Tget_sign(type_) == H5T_SGN_NONE ? "u" : "", bits);
}

std::pair<Handle, Handle> Array::select(Range rows) const {
  Handle stored = H5Dget_space(dataset_);
  if (dimensions_.empty()) return {H5Screate(H5S_SCALAR), std::move(stored)};
  Dimensions start(dimensions_.size());
  Dimensions count = dimensions_;
  start[0] = rows.first;
  count[0] = rows.size;
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
  return {make_space(count), std::move(stored)};
}

void Array::read(Range rows, hid_t as, void* out) const {
  if (rows.size == 0) return;
  const Attempt attempt(Status::bad_input, "cannot read " + name_);
  const auto [memory, stored] = select(rows);
  attempt.check(H5Dread(dataset_, as, memory, stored, H5P_DEFAULT, out));
}

void Array::write(Range rows, hid_t as, const void* values) const {
  if (rows.size == 0) return;
  const Attempt attempt(Status::failed, "cannot write " + name_);
  const auto [memory, stored] = select(rows);
  attempt.check(H5Dwrite(dataset_, as, memory, stored, H5P_DEFAULT, values));
}

void Array::append(std::size_t rows, hid_t as, const void* values) {
  const Attempt attempt(Status::failed, "cannot write " + name_);
  dimensions_[0] += rows;
  attempt.check(H5Dset_extent(dataset_, dimensions_.data()));
  write({dimensions_[0] - rows, rows}, as, values);
}

std::vector<std::string> Array::read_strings() const {
  if (H5Tis_variable_str(type_) <= 0) return {};
  std::vector<char*> pointers(rows() * row_size());
  read({0, rows()}, type_, pointers.data());
  std::vector<std::string> strings;
  for (char* pointer : pointers) {
    strings.emplace_back(pointer == nullptr ? "" : pointer);
    H5free_memory(pointer);
  }
  return strings;
}

}  // namespace dunlin::hdf5
