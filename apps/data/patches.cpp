#include "data/commands.hpp"

#include "base/fail.hpp"
#include "dictionary/patches.hpp"
#include "io/data_file.hpp"
#include "io/hdf5_writer.hpp"
#include "io/image.hpp"

namespace dunlin::app {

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

  const std::size_t rows = (height - side) / stride + 1;
  const std::size_t columns = (width - side) / stride + 1;
  hdf5::Writer file(out);
  const hid_t stored = image.deep ? H5T_NATIVE_UINT16 : H5T_NATIVE_UINT8;
  const hdf5::Array& x =
      file.create("x", centres ? H5T_NATIVE_FLOAT : stored, {rows * columns, side, side, channels});
  const dictionary::PatchGrid grid{image.shape, side};
  dictionary::Floats block(std::min(columns, rows_per_block(grid.n() * sizeof(float))), grid.n());
  const bool narrows = !centres && !image.deep;
  std::vector<std::uint8_t> bytes(narrows ? block.size() : 0);
  for (std::size_t row = 0; row < rows; ++row) {
    const dictionary::Band band(grid, {row * stride, side}, image);
    for (std::size_t first = 0; first < columns; first += block.rows()) {
      const Range some = Range{0, columns}.piece(first, block.rows());
      for (std::size_t i = 0; i < some.size; ++i)
        band.cut(row * stride, (first + i) * stride, block.data() + i * grid.n());
      if (centres) dictionary::remove_means(block, channels);
      // HDF5 would take several times as long to convert them.
      if (narrows) std::copy_n(block.data(), bytes.size(), bytes.data());
      x.write({row * columns + first, some.size}, narrows ? H5T_NATIVE_UINT8 : H5T_NATIVE_FLOAT,
              narrows ? static_cast<const void*>(bytes.data()) : block.data());
    }
  }
  file.commit();
  fmt::print("{}: {} patches of {}\n", out, rows * columns, to_string({side, side, channels}));
}

}  // namespace dunlin::app
