#include "io/hdf5_writer.hpp"

#include <fmt/format.h>

namespace dunlin::hdf5 {
namespace {

/// Without time stamps, the same contents give the same bytes.
Handle without_times(hid_t kind) {
  Handle creation = H5Pcreate(kind);
  H5Pset_obj_track_times(creation, /*track_times=*/false);
  return creation;
}

}  // namespace

Writer::Writer(const Path& path) : draft_(path) {
  const Attempt writing = attempt();
  file_ = writing.check(H5Fcreate(draft_.path().c_str(), H5F_ACC_TRUNC,
                                  without_times(H5P_FILE_CREATE), file_access()));
  const Handle scalar = H5Screate(H5S_SCALAR);
  const Handle version = writing.check(
      H5Acreate2(file_, format_attribute, H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT));
  writing.check(H5Awrite(version, H5T_NATIVE_INT, &format_version));
}

const Array& Writer::create(const std::string& name, hid_t type, const Dimensions& dimensions) {
  const Attempt writing = attempt();
  const Handle space =
      H5Screate_simple(static_cast<int>(dimensions.size()), dimensions.data(), nullptr);
  // A type that is stored by name in another file cannot be used here, but its copy can.
  const Handle copy = H5Tcopy(type);
  return arrays_.emplace_back(
      writing.check(H5Dcreate2(file_, name.c_str(), copy, space, H5P_DEFAULT,
                               without_times(H5P_DATASET_CREATE), H5P_DEFAULT)),
      draft_.target().string());
}

void Writer::write(const std::string& name, std::span<const double> values,
                   const Dimensions& dimensions, hid_t type) {
  const Array& array = create(name, type, dimensions);
  array.write({0, array.rows()}, H5T_NATIVE_DOUBLE, values.data());
}

void Writer::write_list(const std::string& name, std::span<const double> values, hid_t type) {
  if (!values.empty()) write(name, values, {values.size()}, type);
}

void Writer::write_list(const std::string& name, std::span<const std::string> strings) {
  if (strings.empty()) return;
  const Handle type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  std::vector<const char*> pointers;
  for (const std::string& text : strings) pointers.push_back(text.c_str());
  create(name, type, {strings.size()}).write({0, strings.size()}, type, pointers.data());
}

Draft& Writer::close() {
  const Attempt writing = attempt();
  writing.check(H5Fflush(file_, H5F_SCOPE_LOCAL));
  arrays_.clear();
  writing.check(H5Fclose(file_.release()));
  return draft_;
}

}  // namespace dunlin::hdf5
