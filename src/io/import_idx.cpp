#include "io/importer.hpp"

#include "base/fail.hpp"
#include "io/big_endian.hpp"
#include "io/data_file.hpp"
#include "io/input_stream.hpp"

#include <array>

namespace dunlin {
namespace {

/// Two zero bytes, a type, the number of dimensions, the dimensions, the values; all big-endian.
class IdxFile {
 public:
  explicit IdxFile(const Path& path) : name_(path), file_(path) {
    std::array<char, 4> word{};
    const bool whole = file_.read(word) == 4;
    type_ = whole && word[0] == 0 && word[1] == 0 ? type_of(word[2]) : H5I_INVALID_HID;
    if (type_ < 0 || word[3] < 1 || word[3] > 4) {
      refuse("{} is not in a format that import reads (see --help)", name_);
    }
    dimensions_.resize(word[3]);
    double bytes = static_cast<double>(H5Tget_size(type_));
    for (hsize_t& dimension : dimensions_) {
      read(word.data(), word.size());
      dimension = big_endian_number({word.data(), word.size()});
      if (&dimension != dimensions_.data()) bytes *= static_cast<double>(dimension);
    }
    if (bytes == 0 || bytes > 1e9 || dimensions_[0] == 0) {
      refuse("{} has the shape {}; a sample must have between 1 byte and 1 GB", name_,
             hdf5::to_string(dimensions_));
    }
  }

  const hdf5::Dimensions& dimensions() const { return dimensions_; }

  void copy_to(hdf5::Writer& out, const std::string& name) {
    const hdf5::Handle native = H5Tget_native_type(type_, H5T_DIR_ASCEND);
    const hdf5::Array& array = out.create(name, native, dimensions_);
    const std::size_t block_rows = std::min(array.rows(), rows_per_block(array.row_bytes()));
    std::vector<std::uint8_t> block;
    for (std::size_t first = 0; first < array.rows(); first += block_rows) {
      const Range rows = Range{0, array.rows()}.piece(first, block_rows);
      // It grows as the bytes come, since a damaged header may promise any number.
      for (std::size_t done = 0, size = rows.size * array.row_bytes(); done < size;) {
        const std::size_t more = std::min(size - done, done + 4096);
        block.resize(std::max(block.size(), done + more));
        read(&block[done], more);
        done += more;
      }
      array.write(rows, type_, block.data());
    }
    // Reading on also makes zlib check its checksum.
    if (!file_.read_text(1).empty()) refuse("{} is longer than its header says", name_);
  }

 private:
  static hid_t type_of(std::uint8_t code) {
    switch (code) {
      case 0x08:
        return H5T_STD_U8BE;
      case 0x09:
        return H5T_STD_I8BE;
      case 0x0b:
        return H5T_STD_I16BE;
      case 0x0c:
        return H5T_STD_I32BE;
      case 0x0d:
        return H5T_IEEE_F32BE;
      case 0x0e:
        return H5T_IEEE_F64BE;
      default:
        return H5I_INVALID_HID;
    }
  }

  void read(void* out, std::size_t bytes) {
    if (file_.read({static_cast<char*>(out), bytes}) < bytes) refuse("{} is truncated", name_);
  }

  std::string name_;
  InputStream file_;
  hid_t type_ = H5I_INVALID_HID;
  hdf5::Dimensions dimensions_;
};

}  // namespace

std::string import_idx(const ImportRequest& request, hdf5::Writer& out) {
  IdxFile samples(request.input);
  if (samples.dimensions().size() == 1) {
    refuse("{} holds labels; give the samples first, and the labels second",
           request.input.string());
  }
  if (!request.labels.empty()) {
    IdxFile labels(request.labels);
    if (labels.dimensions() != hdf5::Dimensions{samples.dimensions()[0]}) {
      refuse("{} has the shape {}, and the {} samples of {} need one label each",
             request.labels.string(), hdf5::to_string(labels.dimensions()), samples.dimensions()[0],
             request.input.string());
    }
    labels.copy_to(out, "y");
  }
  samples.copy_to(out, "x");
  return request.labels.empty() ? "IDX, without labels" : "IDX";
}

}  // namespace dunlin
