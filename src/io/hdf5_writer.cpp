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

Writer::Writer(const Path& path, bool scratch) : draft_(path) {
  const Attempt writing = attempt();
  // The writeback needs this driver's descriptor, whatever HDF5_DRIVER says.
  const Handle access = file_access();
  H5Pset_fapl_sec2(access);
  file_ = writing.check(
      H5Fcreate(draft_.path().c_str(), H5F_ACC_TRUNC, without_times(H5P_FILE_CREATE), access));
  void* descriptor = nullptr;
  writing.check(H5Fget_vfd_handle(file_, access, &descriptor));
  if (!scratch) writeback_ = std::make_unique<Writeback>(*static_cast<int*>(descriptor));
  const Handle scalar = H5Screate(H5S_SCALAR);
  const Handle version = writing.check(
      H5Acreate2(file_, format_attribute, H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT));
  writing.check(H5Awrite(version, H5T_NATIVE_INT, &format_version));
}

Array& Writer::add(const std::string& name, hid_t type, hid_t space, hid_t creation, hid_t access) {
  const Attempt writing = attempt();
  for (auto end = name.find('/', 1); end != std::string::npos; end = name.find('/', end + 1)) {
    const std::string group = name.substr(0, end);
    if (H5Lexists(file_, group.c_str(), H5P_DEFAULT) > 0) continue;
    const Handle made = writing.check(H5Gcreate2(file_, group.c_str(), H5P_DEFAULT,
                                                 without_times(H5P_GROUP_CREATE), H5P_DEFAULT));
  }
  // A type that is stored by name in another file cannot be used here, but its copy can.
  const Handle copy = H5Tcopy(type);
  return arrays_.emplace_back(
      writing.check(H5Dcreate2(file_, name.c_str(), copy, space, H5P_DEFAULT, creation, access)),
      draft_.target().string(), writeback_.get());
}

const Array& Writer::create(const std::string& name, hid_t type, const Dimensions& dimensions) {
  return add(name, type, make_space(dimensions), without_times(H5P_DATASET_CREATE), H5P_DEFAULT);
}

Array& Writer::create_growing(const std::string& name, hid_t type, const Dimensions& row) {
  constexpr hsize_t chunk_bytes = 1 << 16;
  const auto with_rows = [&](hsize_t rows) {
    Dimensions dimensions{rows};
    dimensions.append_range(row);
    return dimensions;
  };
  hsize_t row_bytes = H5Tget_size(type);
  for (const hsize_t side : row) row_bytes *= side;
  const Dimensions chunk = with_rows(ceil_div(chunk_bytes, row_bytes));
  const Handle creation = without_times(H5P_DATASET_CREATE);
  H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data());
  // Rows are written once and in order, so a cache would only copy them.
  const Handle access = H5Pcreate(H5P_DATASET_ACCESS);
  H5Pset_chunk_cache(access, 0, 0, 1);
  return add(name, type, make_space(with_rows(0), with_rows(H5S_UNLIMITED).data()), creation,
             access);
}

void Writer::link(const std::string& name, hid_t type, const Dimensions& dimensions,
                  const Path& file, std::size_t start) {
  const Handle creation = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_external(creation, std::filesystem::absolute(file).c_str(), static_cast<off_t>(start),
                  H5F_UNLIMITED);
  add(name, type, make_space(dimensions), creation, H5P_DEFAULT);
}

void Writer::alias(const std::string& name, const Dimensions& dimensions, const std::string& source,
                   hsize_t first) {
  const Attempt writing = attempt();
  const Handle list = writing.check(H5Dopen2(file_, source.c_str(), H5P_DEFAULT));
  const Handle part = H5Dget_space(list);
  const Handle space = make_space(dimensions);
  const auto count = static_cast<hsize_t>(H5Sget_simple_extent_npoints(space));
  writing.check(H5Sselect_hyperslab(part, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  const Handle creation = without_times(H5P_DATASET_CREATE);
  writing.check(H5Pset_virtual(creation, space, ".", source.c_str(), part));
  add(name, Handle(H5Dget_type(list)), space, creation, H5P_DEFAULT);
}

void Writer::write_attribute(const std::string& owner, const std::string& name,
                             std::span<const std::uint64_t> values) {
  const Attempt writing = attempt();
  const Handle attribute = writing.check(
      H5Acreate_by_name(file_, owner.c_str(), name.c_str(), H5T_NATIVE_INT64,
                        make_space({values.size()}), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  writing.check(H5Awrite(attribute, H5T_NATIVE_UINT64, values.data()));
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
