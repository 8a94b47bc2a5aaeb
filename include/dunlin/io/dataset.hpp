#pragma once

#include <dunlin/base/export.h>
#include <dunlin/comm/communicator.hpp>
#include <dunlin/data/samples.hpp>

#include <string>

namespace dunlin {

/// An HDF5 file or a folder of shard-*.h5, and the datasets to read there.
struct DataSource {
  std::string path;
  std::string x = "x";
  std::string y = "y";  ///< empty for samples without targets
};

/// Collective. Each rank reads its own part and nothing else.
DUNLIN_API Samples load_samples(const Communicator& comm, const DataSource& source);

/// Collective. The atoms behind synthetic data, row after row, or nothing if they are not stored.
DUNLIN_API std::vector<double> load_true_dictionary(const Communicator& comm,
                                                    const DataSource& source);

}  // namespace dunlin
