#include "io/packed_array.hpp"

#include "base/choice.hpp"

#include <cmath>
#include <cstring>

namespace dunlin {
namespace {

std::vector<double> marks_of_missing(const hdf5::Attributes& attributes, const hdf5::Array& array) {
  std::vector<double> marks = attributes.numbers("_FillValue");
  // NetCDF has a default, which it tells only HDF5. It does not hold for bytes.
  const bool netcdf = attributes.has("_Netcdf4Coordinates") || attributes.has("_Netcdf4Dimid") ||
                      attributes.has("DIMENSION_LIST");
  if (marks.empty() && netcdf && H5Tget_size(array.type()) > 1 && array.fill_value() != 0) {
    marks.push_back(array.fill_value());
  }
  for (double mark : attributes.numbers("missing_value")) {
    if (hdf5::type_name(array.type()) == "float32") mark = static_cast<float>(mark);
    marks.push_back(mark);
  }
  std::erase_if(marks, [](double mark) { return std::isnan(mark); });
  return marks;
}

}  // namespace

PackedArray::PackedArray(const hdf5::Reader& file, const std::string& name, std::size_t axis)
    : stored_(file.open(name, axis)), axis_(axis) {
  const hdf5::Attributes attributes = file.attributes(name);
  if (H5Tget_class(stored_.type()) == H5T_OPAQUE) {
    refuse("{} holds not numbers but {}", stored_.name(), hdf5::adopt(H5Tget_tag(stored_.type())));
  }
  if (!stored_.is_numeric() || attributes.text("MATLAB_class") == "char") {
    refuse("{} holds neither integers nor floating-point numbers", stored_.name());
  }
  if (attributes.has("MATLAB_empty")) refuse("{} is empty", stored_.name());
  if (attributes.has("MATLAB_object_decode")) {
    refuse("{} is a MATLAB {}; save it as a matrix of numbers", stored_.name(),
           attributes.text("MATLAB_class"));
  }
  for (const double scale : attributes.numbers("scale_factor")) scale_ = scale;
  for (const double offset : attributes.numbers("add_offset")) offset_ = offset;
  if (lower_case(attributes.text("_Unsigned")) == "true" &&
      H5Tget_class(stored_.type()) == H5T_INTEGER) {
    wrap_ = std::pow(256, H5Tget_size(stored_.type()));
  }
  missing_ = marks_of_missing(attributes, stored_);
  type_ = exact_type();
}

hdf5::Handle PackedArray::exact_type() const {
  const H5T_class_t kind = H5Tget_class(stored_.type());
  const std::size_t size = H5Tget_size(stored_.type());
  if (scale_ != 1 || offset_ != 0) return H5Tcopy(H5T_NATIVE_DOUBLE);
  if (kind == H5T_FLOAT || is_packed()) {
    return H5Tcopy(size <= (kind == H5T_FLOAT ? 4 : 2) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE);
  }
  if (kind == H5T_INTEGER) return H5Tget_native_type(stored_.type(), H5T_DIR_ASCEND);
  if (kind == H5T_BITFIELD) return H5Tcopy(H5T_NATIVE_UINT8);
  return H5Tget_native_type(hdf5::Handle(H5Tget_super(stored_.type())), H5T_DIR_ASCEND);
}

void PackedArray::read(Range slices, hid_t as, void* out) const {
  // JLD2's booleans are bit fields, which HDF5 does not convert to numbers.
  const bool bits = H5Tget_class(stored_.type()) == H5T_BITFIELD;
  if (!bits && !is_packed()) return stored_.read(slices, as, out, axis_);
  std::vector<double> values(slices.size * stored_.slice_size(axis_));
  if (values.empty()) return;
  stored_.read(slices, bits ? H5T_NATIVE_B8 : H5T_NATIVE_DOUBLE, values.data(), axis_);
  const auto convert = [&](hid_t from, hid_t to) {
    H5Tconvert(from, to, values.size(), values.data(), nullptr, H5P_DEFAULT);
  };
  if (bits) convert(H5T_NATIVE_UINT8, H5T_NATIVE_DOUBLE);
  for (double& value : values) {
    const bool missing = std::ranges::contains(missing_, value);
    value = missing ? NAN : (value < 0 ? value + wrap_ : value) * scale_ + offset_;
  }
  convert(H5T_NATIVE_DOUBLE, as);
  std::memcpy(out, values.data(), values.size() * H5Tget_size(as));
}

}  // namespace dunlin
