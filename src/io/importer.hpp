#pragma once

#include "io/columns.hpp"
#include "io/hdf5_writer.hpp"

namespace dunlin {

/// What to import. An empty option was not given, and one that does not apply is refused.
struct ImportRequest {
  Path input = {};
  Path labels = {};        ///< IDX and NPY keep them in a second file
  std::string part = {};   ///< of CIFAR: train or test
  std::string label = {};  ///< a table's column, by name or number; of CIFAR-100, fine or coarse
  bool no_label = false;

  std::string x = {};  ///< the array of samples, in a file of several
  std::string y = {};  ///< that of labels
  bool transpose = false;

  std::string missing = {};  ///< drop, mean or zero; by default missing cells are refused

  // Of tables. Lists are parted by commas.
  std::string na = {};         ///< more words for a missing cell
  std::string separator = {};  ///< a character, or comma, semicolon, tab or space
  std::string decimal = {};    ///< point or comma
  std::string dates = {};      ///< dmy or mdy
  std::string header = {};     ///< its line, or none
  std::string ignore = {};     ///< columns to leave out
  std::string categorical = {};
  std::string keep = {};  ///< columns that only look like identifiers

  /// Encode a table or LIBSVM as these columns were. The label may be absent.
  std::optional<Columns> like = {};

  /// Leave no row out, and give a missing label as NaN.
  bool every_row = false;
};

/// Recognises the format, and writes /x, and /y if there are labels, with the source's values in
/// the source's order. Returns a few words on what it took, and then a line for each remark.
std::string import_dataset(const ImportRequest& given, hdf5::Writer& out);

/// drop, mean or zero, in any letter case, or nothing.
std::string missing_rule(const std::string& option);

// The formats behind it.

/// CSV, with any separator.
std::string import_table(const ImportRequest& request, hdf5::Writer& out);
bool looks_like_table(const Path& input);

/// Stays sparse.
std::string import_libsvm(const ImportRequest& request, hdf5::Writer& out);
bool looks_like_libsvm(const Path& input);

/// NPY, NPZ, and HDF5 as h5py, MATLAB, Julia and NetCDF write it.
std::string import_arrays(const ImportRequest& request, hdf5::Writer& out);
bool looks_like_arrays(const Path& input);

/// The format of MNIST, gzipped or not.
std::string import_idx(const ImportRequest& request, hdf5::Writer& out);

/// The binary version of CIFAR-10 or CIFAR-100: the archive, its folder, or one .bin file.
std::string import_cifar(const ImportRequest& request, hdf5::Writer& out);
bool looks_like_cifar(const Path& input);

/// PNG or JPEG images in a folder for each class, or without labels in one folder, or one image.
std::string import_image_folders(const ImportRequest& request, hdf5::Writer& out);

/// The file behind each of its rows.
std::vector<Path> list_image_files(const ImportRequest& request);

}  // namespace dunlin
