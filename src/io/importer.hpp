#pragma once

#include "io/hdf5_writer.hpp"

namespace dunlin {

struct ImportRequest {
  Path input;
  Path labels;        ///< IDX keeps them in a second file
  std::string part;   ///< of CIFAR: train or test
  std::string label;  ///< of CIFAR-100: fine or coarse
};

// Each writes /x, and /y if there are labels, with the source's values in the source's order. It
// returns a few words on what it took.

/// The format of MNIST, gzipped or not.
std::string import_idx(const ImportRequest& request, hdf5::Writer& out);

/// The binary version of CIFAR-10 or CIFAR-100: the archive, its folder, or one .bin file.
std::string import_cifar(const ImportRequest& request, hdf5::Writer& out);
bool looks_like_cifar(const Path& input);

/// PNG or JPEG images in a folder for each class.
std::string import_image_folders(const ImportRequest& request, hdf5::Writer& out);

}  // namespace dunlin
