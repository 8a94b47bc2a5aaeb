#include "io/state_file.hpp"

#include <dunlin/compute/vector.hpp>

#include "base/fail.hpp"
#include "io/hdf5_reader.hpp"
#include "io/hdf5_writer.hpp"
#include "io/seal.hpp"

#include <algorithm>

namespace dunlin {
namespace {

constexpr const char* identity_dataset = "run";

/// Calls visit(range, buffer) for consecutive pieces of z, so that the host never holds all of it.
template <class Visit>
void for_pieces(const Vector& z, const Visit& visit) {
  constexpr std::size_t piece = 1 << 16;
  std::vector<double> buffer;
  for (std::size_t first = 0; first < z.size(); first += piece) {
    const Range range = Range{0, z.size()}.piece(first, piece);
    buffer.resize(range.size);
    visit(range, buffer);
  }
}

void write_entry(hdf5::Writer& file, const std::string& name, std::span<double> values) {
  file.write(name, values, {values.size()});
}

void write_entry(hdf5::Writer& file, const std::string& name, const Vector* z) {
  with_element_type(z->device().precision(), [&]<class T>(T /*zero*/) {
    const hdf5::Array& array = file.create(name, hdf5::native_type<T>(), {z->size()});
    std::vector<T> stored;
    for_pieces(*z, [&](Range range, std::span<double> buffer) {
      z->read(buffer, range.first);
      stored.assign(buffer.begin(), buffer.end());
      array.write(range, array.type(), stored.data());
    });
  });
}

void require_length(const hdf5::Array& array, std::size_t size) {
  if (array.dimensions() == hdf5::Dimensions{size}) return;
  refuse("{} has the shape {}, and this run needs {} numbers", array.name(),
         hdf5::to_string(array.dimensions()), size);
}

void read_entry(const hdf5::Array& array, std::span<double> values) {
  require_length(array, values.size());
  array.read({0, values.size()}, H5T_NATIVE_DOUBLE, values.data());
}

void read_entry(const hdf5::Array& array, Vector* z) {
  require_length(array, z->size());
  for_pieces(*z, [&](Range range, std::span<double> buffer) {
    array.read(range, H5T_NATIVE_DOUBLE, buffer.data());
    z->write(buffer, range.first);
  });
}

}  // namespace

void write_state(const Path& path, const Identity& identity, const State& state) {
  hdf5::Writer file(path);
  file.write_list(identity_dataset, identity);
  for (const NamedVector& entry : state) {
    std::visit([&](auto values) { write_entry(file, entry.name, values); }, entry.values);
  }
  Draft& draft = file.close();
  seal(draft.path(), path);
  draft.commit();
}

void require_identity(const Path& path, const Identity& identity) {
  for (const std::string& line : hdf5::Reader(path).open(identity_dataset).read_strings()) {
    if (std::ranges::contains(identity, line)) continue;
    refuse("{} is a checkpoint of another run, with {}", path.string(), line);
  }
}

void read_state(const Path& path, const State& state) {
  const hdf5::Reader file(path);
  for (const NamedVector& entry : state) {
    std::visit([&](auto values) { read_entry(file.open(entry.name), values); }, entry.values);
  }
}

}  // namespace dunlin
