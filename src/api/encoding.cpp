#include "api/encoding.hpp"

#include "api/result_files.hpp"
#include "base/fail.hpp"
#include "base/lapack.hpp"
#include "dictionary/algebra.hpp"
#include "io/data_file.hpp"

namespace dunlin {

std::size_t write_codes(const Path& result, const DataSource& source, double threshold,
                        const Path& output, bool overwrite) {
  using dictionary::Matrix;
  reserve_blas_buffers(1);
  std::vector<Path> inputs = list_data_files(source.path);
  const std::size_t features = DataFile(inputs[0], source).shape.size();
  std::size_t total = 0;
  bool single = true;
  for (const Path& path : inputs) {
    const DataFile file(path, source);
    if (file.shape.size() != features)
      refuse("{} and {} have samples of different sizes", path.string(), inputs[0].string());
    total += file.x.rows();
    single = single && H5Tget_size(file.x.type()) <= sizeof(float);
  }
  const auto n = static_cast<Eigen::Index>(features);
  const std::vector<double> atoms = read_dictionary(result, features);
  const std::vector<double> offset = read_offset(result, features);
  const Matrix coder =
      dictionary::pseudo_inverse(Matrix::Map(atoms.data(), std::ssize(atoms) / n, n));
  inputs.push_back(result);
  prepare_output(output, overwrite, inputs);
  inputs.pop_back();

  hdf5::Writer out(output);
  const hdf5::Array& stored = out.create("codes", single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                                         {total, atoms.size() / features});
  const BlasThreads blas(1);
  // Two blocks fit the cache, unless the products need more rows.
  const std::size_t block_rows = std::max<std::size_t>(512, (1 << 15) / features);
  Matrix block;
  Matrix codes;
  std::size_t written = 0;
  for (const Path& path : inputs) {
    const DataFile file(path, source);
    for (std::size_t first = 0; first < file.x.rows(); first += block_rows) {
      const Range rows = Range{0, file.x.rows()}.piece(first, block_rows);
      block.resize(static_cast<Eigen::Index>(rows.size), n);
      read_finite(file.x, rows, block.data());
      block.rowwise() -= dictionary::Row::Map(offset.data(), n);
      codes.noalias() = block * coder;
      if (threshold > 0) codes = (codes.array().abs() < threshold).select(0, codes);
      stored.write({written, rows.size}, H5T_NATIVE_DOUBLE, codes.data());
      written += rows.size;
    }
  }
  out.commit();
  return total;
}

}  // namespace dunlin
