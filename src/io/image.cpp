#include "io/image.hpp"

#include "base/choice.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <memory>

namespace dunlin {
namespace {

Shape checked(const Path& path, std::size_t height, std::size_t width, bool colour) {
  constexpr std::size_t most_pixels = 30'000'000;
  if (height * width > most_pixels) {
    refuse("{} has {}x{} pixels, and the limit is {}", path.string(), height, width, most_pixels);
  }
  return {height, width, colour ? 3U : 1U};
}

template <class T>
bool finish_png(png_image& png, Image& image) {
  const std::size_t stored = PNG_IMAGE_PIXEL_CHANNELS(png.format);
  std::vector<T> buffer(image.shape.pixels() * stored);
  if (png_image_finish_read(&png, nullptr, buffer.data(), 0, nullptr) == 0) return false;
  image.values.reserve(image.shape.size());
  for (std::size_t i = 0; i < buffer.size(); i += stored) {
    image.values.insert(image.values.end(), &buffer[i], &buffer[i] + image.shape.channels);
  }
  return true;
}

Image read_png(const Path& path, const std::string& bytes, bool values) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_imagep)> release(&png, png_image_free);
  Image image;
  bool good = png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0;
  if (good) {
    png.format &= ~PNG_FORMAT_FLAG_COLORMAP;
    image.shape = checked(path, png.height, png.width, (png.format & PNG_FORMAT_FLAG_COLOR) != 0);
    image.deep = (png.format & PNG_FORMAT_FLAG_LINEAR) != 0;
    if (values)
      good =
          image.deep ? finish_png<std::uint16_t>(png, image) : finish_png<std::uint8_t>(png, image);
  }
  if (!good) refuse("cannot read {}: {}", path.string(), std::data(png.message));
  return image;
}

Image read_jpeg(const Path& path, const std::string& bytes, bool values) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  const auto check = [&](int status) {
    if (status != 0) refuse("cannot read {}: {}", path.string(), tjGetErrorStr2(decoder.get()));
  };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colours = 0;
  check(tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling,
                            &colours));
  if (width * static_cast<double>(height) <= 0) refuse("{} is truncated", path.string());
  Image image{checked(path, height, width, colours != TJCS_GRAY), false, {}};
  if (!values) return image;
  std::vector<std::uint8_t> buffer(image.shape.size());
  check(tjDecompress2(decoder.get(), data, bytes.size(), buffer.data(), width, 0, height,
                      colours == TJCS_GRAY ? TJPF_GRAY : TJPF_RGB, TJFLAG_ACCURATEDCT));
  image.values.assign(buffer.begin(), buffer.end());
  return image;
}

}  // namespace

bool is_image(const Path& path) {
  const std::string ending = lower_case(path.extension().string());
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg";
}

Image read_image(const Path& path, bool values) {
  const std::string bytes = read_file(path);
  if (bytes.starts_with("\x89PNG")) return read_png(path, bytes, values);
  if (bytes.starts_with("\xff\xd8")) return read_jpeg(path, bytes, values);
  refuse("{} is neither a PNG nor a JPEG image", path.string());
}

}  // namespace dunlin
