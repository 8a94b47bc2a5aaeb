#pragma once

#include <dunlin/io/dataset.hpp>

#include "io/importer.hpp"

namespace dunlin {

/// HDF5, or a folder of shards.
bool is_dataset(const Path& path);

/// A user's file as a dataset with all its rows, in their order. HDF5 is read where it lies. Any
/// other format is imported beside `output`, for as long as this lives.
class StagedData {
 public:
  StagedData(ImportRequest request, const Path& output);

  /// Without y, if there are no labels.
  const DataSource& source() const { return source_; }

  /// What the import had to say beyond its first line.
  const std::string& remarks() const { return remarks_; }

  /// The file behind each row, if the source is an image or a folder of them.
  const std::vector<Path>& images() const { return images_; }

 private:
  std::optional<hdf5::Writer> copy_;
  DataSource source_;
  std::string remarks_;
  std::vector<Path> images_;
};

}  // namespace dunlin
