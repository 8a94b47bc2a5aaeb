#include "io/csr_writer.hpp"

#include <array>

namespace dunlin {

CsrWriter::CsrWriter(hdf5::Writer& file, hid_t type)
    : file_(file),
      data_(file.create_growing("x/data", type)),
      indices_(file.create_growing("x/indices", H5T_NATIVE_INT32)),
      indptr_(file.create_growing("x/indptr", H5T_NATIVE_INT64)) {}

void CsrWriter::end_row() {
  constexpr std::size_t most_held = 1 << 14;
  ends_.push_back(data_.rows() + values_.size());
  if (values_.size() + ends_.size() >= most_held) flush();
}

void CsrWriter::flush() {
  data_.append(values_.size(), H5T_NATIVE_DOUBLE, values_.data());
  indices_.append(columns_.size(), H5T_NATIVE_INT32, columns_.data());
  indptr_.append(ends_.size(), H5T_NATIVE_INT64, ends_.data());
  values_.clear();
  columns_.clear();
  ends_.clear();
}

void CsrWriter::finish(std::size_t features, std::uint32_t first) {
  flush();
  constexpr std::size_t block_size = 1 << 18;
  for (std::size_t start = 0; first > 0 && start < indices_.rows(); start += block_size) {
    const Range block = Range{0, indices_.rows()}.piece(start, block_size);
    columns_.resize(block.size);
    indices_.read(block, H5T_NATIVE_INT32, columns_.data());
    for (std::uint32_t& column : columns_) column -= first;
    indices_.write(block, H5T_NATIVE_INT32, columns_.data());
  }
  file_.write_attribute("x", "shape", std::array<std::uint64_t, 2>{rows(), features});
}

}  // namespace dunlin
