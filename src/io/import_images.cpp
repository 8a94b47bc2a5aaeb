#include "io/importer.hpp"

#include "base/choice.hpp"
#include "io/data_file.hpp"
#include "io/image.hpp"

#include <algorithm>

namespace dunlin {
namespace {

namespace fs = std::filesystem;

struct Listing {
  std::vector<Path> images;
  std::vector<double> labels;
  std::vector<std::string> names;
  std::size_t skipped = 0;
};

/// Unpacking an archive that a Mac has made leaves a folder of metadata.
bool is_class(const Path& path) { return fs::is_directory(path) && path.filename() != "__MACOSX"; }

void add_file(const Path& file, const ImportRequest& request, Listing& listing) {
  constexpr std::string_view pictures[] = {".avif", ".bmp",  ".gif", ".heic",
                                           ".tif",  ".tiff", ".webp"};
  if (is_image(file)) return listing.images.push_back(file);
  if (request.every_row && std::ranges::contains(pictures, lower_case(file.extension().string()))) {
    refuse("every image gets a row, and {} is neither PNG nor JPEG; convert it, or move it away",
           file.string());
  }
  if (!fs::is_directory(file)) ++listing.skipped;
}

void add_images(const Path& folder, const ImportRequest& request, Listing& listing) {
  for (const Path& entry : list_folder(folder)) {
    if (is_class(entry)) {
      refuse("{} holds folders, not a class's images; perhaps import {} itself", folder.string(),
             folder.string());
    }
    add_file(entry, request, listing);
  }
}

/// Images outside the folders of classes have no labels, which training data must be said to lack.
Listing list_images(const ImportRequest& request) {
  const Path& root = request.input;
  const bool needs_labels = !request.like && !request.no_label;
  Listing listing;
  if (!fs::is_directory(root)) {
    if (needs_labels) refuse("{} is one image, without a class; give --no-label", root.string());
    listing.images = {root};
    return listing;
  }
  for (const Path& folder : list_folder(root)) {
    if (!is_class(folder)) continue;
    const std::size_t before = listing.images.size();
    add_images(folder, request, listing);
    if (listing.images.size() == before) continue;
    listing.labels.resize(listing.images.size(), static_cast<double>(listing.names.size()));
    listing.names.push_back(folder.filename());
  }
  if (listing.images.empty() && !needs_labels) {
    for (const Path& entry : list_folder(root)) add_file(entry, request, listing);
  } else if (request.every_row && std::ranges::any_of(list_folder(root), is_image)) {
    refuse("{} holds both images and folders of them; give one of the two", root.string());
  }
  if (listing.images.empty()) {
    refuse("{} has no {}", root.string(),
           needs_labels
               ? "folder of PNG or JPEG images; import needs one for each class, or --no-label"
               : "PNG or JPEG images");
  }
  return listing;
}

/// The size that all images must have, with the most channels and bits that any has.
Image common_form(const std::vector<Path>& images) {
  Image form = read_image(images[0], /*values=*/false);
  for (const Path& path : images) {
    const Image image = read_image(path, /*values=*/false);
    if (image.shape.height != form.shape.height || image.shape.width != form.shape.width) {
      refuse("{} has {}x{} pixels, but {} has {}x{}; bring the images to one size", path.string(),
             image.shape.height, image.shape.width, images[0].string(), form.shape.height,
             form.shape.width);
    }
    form.shape.channels = std::max(form.shape.channels, image.shape.channels);
    form.deep = form.deep || image.deep;
  }
  return form;
}

/// Grey fills all three channels, and white stays white at another depth.
template <class T>
void convert(const Image& image, std::span<T> out) {
  const std::size_t copies = out.size() / image.values.size();
  const bool widens = sizeof(T) == 2 && !image.deep;
  const bool narrows = sizeof(T) == 1 && image.deep;
  std::ranges::transform(image.values, out.begin(), [=](std::uint16_t value) {
    return static_cast<T>(widens ? 257 * value : narrows ? (value + 128) / 257 : value);
  });
  for (std::size_t i = out.size(); copies > 1 && i-- > 0;) out[i] = out[i / copies];
}

template <class T>
void write_images(const std::vector<Path>& images, Shape shape, hdf5::Writer& out) {
  const hid_t type = sizeof(T) == 2 ? H5T_NATIVE_UINT16 : H5T_NATIVE_UINT8;
  const hdf5::Array& x =
      out.create("x", type, {images.size(), shape.height, shape.width, shape.channels});
  const std::size_t step = std::min(images.size(), rows_per_block(4 * sizeof(T) * shape.size()));
  std::vector<T> block(step * shape.size());
  for (std::size_t first = 0; first < images.size(); first += step) {
    const Range rows = Range{0, images.size()}.piece(first, step);
    for (std::size_t i = 0; i < rows.size; ++i) {
      const Image image = read_image(images[first + i]);
      if (image.shape.pixels() != shape.pixels() || image.shape.channels > shape.channels)
        refuse("{} changed while it was read", images[first + i].string());
      convert(image, std::span(block).subspan(i * shape.size(), shape.size()));
    }
    x.write(rows, type, block.data());
  }
}

}  // namespace

std::vector<Path> list_image_files(const ImportRequest& request) {
  return list_images(request).images;
}

std::string import_image_folders(const ImportRequest& request, hdf5::Writer& out) {
  const Listing listing = list_images(request);
  auto [shape, deep, no_values] = common_form(listing.images);
  if (request.like && request.like->features == 3 * shape.pixels()) shape.channels = 3;
  if (request.like && request.like->bits) deep = request.like->bits == 16;
  (deep ? write_images<std::uint16_t> : write_images<std::uint8_t>)(listing.images, shape, out);
  write_columns(out, {.features = shape.size(), .bits = deep ? 16 : 8});
  const std::string others =
      listing.skipped > 0 ? fmt::format("\n  left out {} other files", listing.skipped) : "";
  if (request.no_label || listing.labels.empty()) return "images without labels" + others;
  out.write_list("y", listing.labels, H5T_NATIVE_INT32);
  out.write_list(label_names_dataset, listing.names);
  return fmt::format("images of {} classes{}", listing.names.size(), others);
}

}  // namespace dunlin
