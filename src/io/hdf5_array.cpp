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

std::string type_name(hid_t type) {
  const std::size_t bits = 8 * H5Tget_size(type);
  if (H5Tget_class(type) == H5T_FLOAT) return fmt::format("float{}", bits);
  return fmt::format("{}int{}", H5Tget_sign(type) == H5T_SGN_NONE ? "u" : "", bits);
}

std::vector<std::string> strings_of(hid_t type, std::size_t count,
                                    const std::function<void(void*)>& read) {
  if (H5Tget_class(type) != H5T_STRING) return {};
  std::vector<std::string> strings;
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    read(pointers.data());
    for (char* pointer : pointers) strings.push_back(adopt(pointer));
    return strings;
  }
  const std::size_t size = H5Tget_size(type);
  std::string all(count * size, '\0');
  read(all.data());
  const bool padded = H5Tget_strpad(type) == H5T_STR_SPACEPAD;
  for (std::size_t i = 0; i < count; ++i) {
    std::string& text = strings.emplace_back(all.substr(i * size, size).c_str());
    if (padded) text.erase(text.find_last_not_of(' ') + 1);
  }
  return strings;
}

Array::Array(Handle dataset, std::string name, Writeback* writeback)
    : dataset_(std::move(dataset)), name_(std::move(name)), writeback_(writeback) {
  const Attempt attempt(Status::bad_input, "cannot read " + name_);
  type_ = attempt.check(H5Dget_type(dataset_));
  const Handle space = attempt.check(H5Dget_space(dataset_));
  dimensions_.resize(attempt.check(H5Sget_simple_extent_ndims(space)));
  H5Sget_simple_extent_dims(space, dimensions_.data(), nullptr);
}

std::size_t Array::slice_size(std::size_t axis) const {
  std::size_t size = 1;
  for (std::size_t i = 0; i < dimensions_.size(); ++i) size *= i == axis ? 1 : dimensions_[i];
  return size;
}

bool Array::is_numeric() const {
  const H5T_class_t kind = H5Tget_class(type_);
  return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM ||
         (kind == H5T_BITFIELD && H5Tget_size(type_) == 1);
}

std::vector<std::string> Array::enumerators() const {
  if (H5Tget_class(type_) != H5T_ENUM || H5Tget_size(type_) > sizeof(std::uint64_t)) return {};
  std::vector<std::string> names(H5Tget_nmembers(type_));
  const Handle base = H5Tget_super(type_);
  for (unsigned i = 0; i < names.size(); ++i) {
    std::int64_t value = 0;
    H5Tget_member_value(type_, i, &value);
    H5Tconvert(base, H5T_NATIVE_INT64, 1, &value, nullptr, H5P_DEFAULT);
    if (value < 0 || value >= std::ssize(names)) return {};
    names[value] = adopt(H5Tget_member_name(type_, i));
  }
  return names;
}

double Array::fill_value() const {
  const Attempt quiet(Status::bad_input, {});
  double value = 0;
  H5Pget_fill_value(Handle(H5Dget_create_plist(dataset_)), H5T_NATIVE_DOUBLE, &value);
  return value;
}

std::pair<Handle, Handle> Array::select(Range rows, std::size_t axis) const {
  Handle stored = H5Dget_space(dataset_);
  if (dimensions_.empty()) return {H5Screate(H5S_SCALAR), std::move(stored)};
  Dimensions start(dimensions_.size());
  Dimensions count = dimensions_;
  start[axis] = rows.first;
  count[axis] = rows.size;
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
  return {make_space(count), std::move(stored)};
}

void Array::read(Range rows, hid_t as, void* out, std::size_t axis) const {
  if (rows.size == 0) return;
  const Attempt attempt(Status::bad_input, "cannot read " + name_);
  const auto [memory, stored] = select(rows, axis);
  attempt.check(H5Dread(dataset_, as, memory, stored, H5P_DEFAULT, out));
}

void Array::write(Range rows, hid_t as, const void* values) const {
  if (rows.size == 0) return;
  const Attempt attempt(Status::failed, "cannot write " + name_);
  const auto [memory, stored] = select(rows);
  attempt.check(H5Dwrite(dataset_, as, memory, stored, H5P_DEFAULT, values));
  if (writeback_ != nullptr) writeback_->wrote(rows.size * row_bytes());
}

void Array::append(std::size_t rows, hid_t as, const void* values) {
  const Attempt attempt(Status::failed, "cannot write " + name_);
  dimensions_[0] += rows;
  attempt.check(H5Dset_extent(dataset_, dimensions_.data()));
  write({dimensions_[0] - rows, rows}, as, values);
}

std::vector<std::string> Array::read_strings(Range rows, std::size_t axis) const {
  return strings_of(type_, rows.size * slice_size(axis),
                    [&](void* out) { read(rows, type_, out, axis); });
}

}  // namespace dunlin::hdf5
