#include "support/files.hpp"

namespace dunlin::test {

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "dunlin-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void write_data(const Path& path, const hdf5::Dimensions& shape, const Numbers& x, const Numbers& y,
                hid_t type) {
  std::filesystem::create_directories(path.parent_path());
  hdf5::Writer file(path);
  file.write("x", x, shape, type);
  if (!y.empty() || shape[0] == 0) file.write("y", y, {y.size()});
  file.commit();
}

Numbers read_numbers(const Path& path, const std::string& name) {
  return hdf5::Reader(path).open(name).read_all<double>();
}

}  // namespace dunlin::test
