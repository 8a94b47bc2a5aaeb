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

/// A drawing in one colour on a transparent ground would be left blank.
void remove_alpha(const Path& path, Image& image, std::vector<std::uint16_t>* alpha) {
  std::vector<std::uint16_t>& values = image.values;
  const std::size_t channels = image.shape.channels;
  const std::uint16_t first_alpha = values[channels];
  bool colour_varies = false;
  bool alpha_varies = false;
  for (std::size_t pixel = 0; pixel < image.shape.pixels(); ++pixel) {
    const std::uint16_t* from = &values[pixel * (channels + 1)];
    if (alpha != nullptr) alpha->push_back(from[channels]);
    alpha_varies = alpha_varies || from[channels] != first_alpha;
    for (std::size_t c = 0; c < channels; ++c) {
      values[pixel * channels + c] = from[c];
      colour_varies = colour_varies || values[pixel * channels + c] != values[c];
    }
  }
  values.resize(image.shape.size());
  if (alpha_varies && !colour_varies) {
    refuse("{} has one colour, and its picture lies in its transparency; save it on a background",
           path.string());
  }
}

// libpng's simplified functions would apply gamma and transparency to the values.
class PngDecoder {
 public:
  PngDecoder(const Path& path, std::string_view bytes) : path_(path), rest_(bytes) {}
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  Image read(bool values, std::vector<std::uint16_t>* alpha) {
    call([&] {
      png_set_read_fn(png_, this, feed);
      png_read_info(png_, info_);
      png_set_expand(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    Image image{checked(path_, png_get_image_height(png_, info_), png_get_image_width(png_, info_),
                        png_get_channels(png_, info_) >= 3),
                png_get_bit_depth(png_, info_) == 16,
                {}};
    if (!values) return image;
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    std::vector<png_byte> buffer(image.shape.height * row_bytes);
    std::vector<png_bytep> rows;
    for (std::size_t i = 0; i < buffer.size(); i += row_bytes) rows.push_back(&buffer[i]);
    call([&] { png_read_image(png_, rows.data()); });
    image.values.assign(buffer.begin(), buffer.end() - (image.deep ? buffer.size() / 2 : 0));
    for (std::size_t i = 0; image.deep && i < image.values.size(); ++i) {
      image.values[i] = buffer[2 * i] << 8 | buffer[2 * i + 1];
    }
    if (image.values.size() > image.shape.size()) remove_alpha(path_, image, alpha);
    return image;
  }

 private:
  /// libpng leaves `work` by longjmp on an error.
  template <class Work>
  void call(const Work& work) {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) != 0) refuse("cannot read {}: {}", path_.string(), error_);
    work();
  }

  static void feed(png_structp png, png_bytep out, std::size_t size) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (rest.size() < size) png_error(png, "the file is truncated");
    std::copy_n(rest.begin(), size, out);
    rest.remove_prefix(size);
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  const Path& path_;
  std::string_view rest_;
  std::string error_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                            [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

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
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg" || ending == ".jfif";
}

Image read_image(const Path& path, bool values, std::vector<std::uint16_t>* alpha) {
  const std::string bytes = read_file(path);
  if (bytes.starts_with("\x89PNG")) return PngDecoder(path, bytes).read(values, alpha);
  if (bytes.starts_with("\xff\xd8")) return read_jpeg(path, bytes, values);
  refuse("{} is neither a PNG nor a JPEG image", path.string());
}

}  // namespace dunlin
