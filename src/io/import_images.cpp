#include "io/importer.hpp"

#include "base/fail.hpp"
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

void add_images(const Path& folder, Listing& listing) {
  for (const Path& entry : list_folder(folder)) {
    if (is_class(entry)) {
      refuse("{} holds folders, not a class's images; perhaps import {} itself", folder.string(),
             folder.string());
    }
    if (is_image(entry)) {
      listing.images.push_back(entry);
    } else {
      ++listing.skipped;
    }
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
    add_images(folder, listing);
    if (listing.images.size() == before) continue;
    listing.labels.resize(listing.images.size(), static_cast<double>(listing.names.size()));
    listing.names.push_back(folder.filename());
  }
  if (listing.images.empty() && !needs_labels) {
    std::ranges::copy_if(list_folder(root), std::back_inserter(listing.images), is_image);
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

}  // namespace

std::string import_image_folders(const ImportRequest& request, hdf5::Writer& out) {
  const Listing listing = list_images(request);
  auto [shape, deep, no_values] = common_form(listing.images);
  if (request.like && request.like->features == 3 * shape.pixels()) shape.channels = 3;
  const std::size_t count = listing.images.size();
  const hdf5::Array& x = out.create("x", deep ? H5T_NATIVE_UINT16 : H5T_NATIVE_UINT8,
                                    {count, shape.height, shape.width, shape.channels});
  std::vector<std::uint16_t> row;
  for (std::size_t i = 0; i < count; ++i) {
    const Image image = read_image(listing.images[i]);
    // Grey fills all three channels, and 8-bit white becomes 16-bit white.
    const int gain = deep && !image.deep ? 257 : 1;
    row.clear();
    for (const std::uint16_t value : image.values) {
      row.insert(row.end(), shape.channels / image.shape.channels, gain * value);
    }
    if (row.size() != shape.size())
      refuse("{} changed while it was read", listing.images[i].string());
    x.write({i, 1}, H5T_NATIVE_UINT16, row.data());
  }
  if (request.no_label || listing.labels.empty()) return "images without labels";
  out.write_list("y", listing.labels, H5T_NATIVE_INT32);
  out.write_list(label_names_dataset, listing.names);
  return fmt::format(
      "images of {} classes{}", listing.names.size(),
      listing.skipped > 0 ? fmt::format("; left out {} other files", listing.skipped) : "");
}

}  // namespace dunlin
