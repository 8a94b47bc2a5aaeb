#pragma once

#include "io/data_file.hpp"
#include "io/hdf5_writer.hpp"

namespace dunlin {

/// Copies about `fraction` of the rows, drawn at random, to `test`, and the others to `train`. Each
/// class is split in that proportion, and keeps a row for training. Rows stay in their order.
void split_off_test(const DataFile& all, double fraction, std::uint64_t seed, hdf5::Writer& train,
                    hdf5::Writer& test);

}  // namespace dunlin
