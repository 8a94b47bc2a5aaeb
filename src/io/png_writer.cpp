#include "io/png_writer.hpp"

#include <png.h>

#include <memory>

namespace dunlin {
namespace {

/// libpng leaves by longjmp on an error, so nothing here has a destructor. Its simplified functions
/// would take 16-bit values for linear ones.
bool encode(const Image& image, const PngChunks& metadata, std::span<const std::uint16_t> alpha,
            std::FILE* file, png_bytep row) {
  const auto quiet = [](png_structp png, png_const_charp /*message*/) { png_longjmp(png, 1); };
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, quiet, nullptr);
  png_infop info = png_create_info_struct(png);
  if (info == nullptr || setjmp(png_jmpbuf(png)) != 0) {
    png_destroy_write_struct(&png, &info);
    return false;
  }
  png_init_io(png, file);
  png_set_compression_level(png, 3);
  png_set_IHDR(png, info, image.shape.width, image.shape.height, image.deep ? 16 : 8,
               (image.shape.channels == 3 ? PNG_COLOR_MASK_COLOR : 0) |
                   (alpha.empty() ? 0 : PNG_COLOR_MASK_ALPHA),
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  for (const auto& [name, data] : metadata) {
    png_write_chunk(png, reinterpret_cast<png_const_bytep>(name.data()),
                    reinterpret_cast<png_const_bytep>(data.data()), data.size());
  }
  const auto [height, width, channels] = image.shape;
  for (std::size_t y = 0; y < height; ++y) {
    png_bytep out = row;
    const auto put = [&](std::uint16_t value) {
      if (image.deep) *out++ = value >> 8;
      *out++ = value & 0xff;
    };
    for (std::size_t pixel = y * width; pixel < (y + 1) * width; ++pixel) {
      for (std::size_t c = 0; c < channels; ++c) put(image.values[pixel * channels + c]);
      if (!alpha.empty()) put(alpha[pixel]);
    }
    png_write_row(png, row);
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return true;
}

}  // namespace

void write_png(const Path& path, const Image& image, const PngChunks& metadata,
               std::span<const std::uint16_t> alpha) {
  Draft draft(path);
  std::vector<png_byte> row(2 * image.shape.width * (image.shape.channels + 1));
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(draft.path().c_str(), "wbe"),
                                                       std::fclose);
  if (!file || !encode(image, metadata, alpha, file.get(), row.data()) ||
      std::fclose(file.release()) != 0) {
    cannot_write(path);
  }
  draft.commit();
}

}  // namespace dunlin
