#include "api/encoding.hpp"

#include "api/result_files.hpp"
#include "base/fail.hpp"
#include "base/lapack.hpp"
#include "dictionary/algebra.hpp"
#include "io/data_file.hpp"

namespace dunlin {
namespace {

using dictionary::Matrix;

struct Coder {
  dictionary::Row offset;
  Matrix weights;
  double threshold;

  /// Writes the codes of x from row `start` on, computing in T.
  template <class T>
  void write(const SampleArray& x, const hdf5::Array& stored, std::size_t start) const {
    // Two blocks fit the cache, unless the products need more rows.
    const std::size_t block_rows = std::max<std::size_t>(512, (1 << 18) / sizeof(T) / x.row_size());
    // The offset may be far larger than the samples' spread, so what T cannot hold goes after it.
    const auto origin = offset.cast<T>().eval();
    const auto rest = (offset - origin.template cast<double>()).template cast<T>().eval();
    const auto& factor = weights.cast<T>().eval();
    dictionary::MatrixOf<T> block;
    dictionary::MatrixOf<T> codes;
    for (std::size_t first = 0; first < x.rows(); first += block_rows) {
      const Range rows = Range{0, x.rows()}.piece(first, block_rows);
      block.resize(static_cast<Eigen::Index>(rows.size), offset.size());
      read_finite(x, rows, block.data());
      block = (block.rowwise() - origin).rowwise() - rest;
      codes.noalias() = block * factor;
      if (threshold > 0) codes = (codes.array().abs() < static_cast<T>(threshold)).select(0, codes);
      stored.write({start + first, rows.size}, hdf5::native_type<T>(), codes.data());
    }
  }
};

}  // namespace

std::size_t write_codes(const Path& result, const DataSource& source, double threshold,
                        const Path& output, bool overwrite) {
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
  const Coder coder{dictionary::Row::Map(offset.data(), n),
                    dictionary::pseudo_inverse(Matrix::Map(atoms.data(), std::ssize(atoms) / n, n)),
                    threshold};
  inputs.push_back(result);
  prepare_output(output, overwrite, inputs);
  inputs.pop_back();

  hdf5::Writer out(output);
  const hdf5::Array& stored = out.create("codes", single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                                         {total, atoms.size() / features});
  const BlasThreads blas(1);
  std::size_t written = 0;
  for (const Path& path : inputs) {
    const DataFile file(path, source);
    if (single && H5Tequal(file.x.type(), H5T_NATIVE_FLOAT) > 0) {
      coder.write<float>(file.x, stored, written);
    } else {
      coder.write<double>(file.x, stored, written);
    }
    written += file.x.rows();
  }
  out.commit();
  return total;
}

}  // namespace dunlin
