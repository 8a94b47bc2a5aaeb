#include "io/hdf5_attributes.hpp"

namespace dunlin::hdf5 {
namespace {

std::size_t count_values(hid_t attribute) {
  return H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute)));
}

}  // namespace

Handle Attributes::open(const char* name) const {
  const Attempt quiet(Status::bad_input, {});
  return H5Aopen(owner_, name, H5P_DEFAULT);
}

std::vector<double> Attributes::numbers(const char* name) const {
  const Handle attribute = open(name);
  if (attribute < 0) return {};
  const Attempt quiet(Status::bad_input, {});
  std::vector<double> values(count_values(attribute));
  if (H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()) < 0) return {};
  return values;
}

std::string Attributes::text(const char* name) const {
  const Handle attribute = open(name);
  if (attribute < 0 || count_values(attribute) != 1) return {};
  const Attempt attempt(Status::bad_input, std::string("cannot read the attribute ") + name);
  const Handle type = H5Aget_type(attribute);
  const auto strings =
      strings_of(type, 1, [&](void* out) { attempt.check(H5Aread(attribute, type, out)); });
  return strings.empty() ? "" : strings[0];
}

}  // namespace dunlin::hdf5
