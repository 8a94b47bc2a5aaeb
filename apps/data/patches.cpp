#include "data/commands.hpp"

#include "base/fail.hpp"
#include "dictionary/patches.hpp"
#include "io/data_file.hpp"
#include "io/hdf5_writer.hpp"
#include "io/image.hpp"

namespace dunlin::app {
namespace {

/// Floats lose their means. Returns the number of patches.
template <class T>
std::size_t write_patches(const Image& image, std::size_t side, std::size_t stride,
                          hdf5::Writer& file) {
  const dictionary::PatchGrid grid{image.shape, side};
  const std::size_t rows = ceil_div(grid.rows(), stride);
  const std::size_t columns = ceil_div(grid.columns(), stride);
  const hid_t type = hdf5::native_type<T>();
  const hdf5::Array& x = file.create("x", type, {rows * columns, side, side, image.shape.channels});
  dictionary::MatrixOf<T> block(std::min(columns, rows_per_block(x.row_bytes())), grid.n());
  for (std::size_t row = 0; row < rows; ++row) {
    const dictionary::BandOf<T> band(grid, {row * stride, side}, image);
    for (std::size_t first = 0; first < columns; first += block.rows()) {
      const Range some = Range{0, columns}.piece(first, block.rows());
      for (std::size_t i = 0; i < some.size; ++i)
        band.cut(row * stride, (first + i) * stride, block.data() + i * grid.n());
      if constexpr (std::is_same_v<T, float>) dictionary::remove_means(block, image.shape.channels);
      x.write({row * columns + first, some.size}, type, block.data());
    }
  }
  return x.rows();
}

}  // namespace

void patches(const Arguments& arguments) {
  std::string input;
  std::size_t side = 8;
  std::size_t stride = 1;
  bool centres = false;
  std::string out;
  bool overwrite = false;
  parse(arguments, {positional("IMAGE", "a PNG or JPEG image", input),
                    option("size", "N", "the side of a patch", side),
                    option("stride", "N", "the pixels from one patch to the next", stride),
                    flag("remove-means", "take each channel's mean out of each patch", centres),
                    option("out", "FILE", "the HDF5 file to write", out),
                    flag("overwrite", "replace --out if it exists", overwrite)});
  require(input, "IMAGE");
  require(out, "--out");
  const Image image = read_image(input);
  const auto [height, width, channels] = image.shape;
  require_range("size", side, 1, std::min({height, width, std::size_t{256}}));
  require_range("stride", stride, 1, 1'000'000);
  prepare_output(out, overwrite, {input});

  const auto write = centres      ? write_patches<float>
                     : image.deep ? write_patches<std::uint16_t>
                                  : write_patches<std::uint8_t>;
  hdf5::Writer file(out);
  const std::size_t count = write(image, side, stride, file);
  file.commit();
  fmt::print("{}: {} patches of {}\n", out, count, to_string({side, side, channels}));
}

}  // namespace dunlin::app
