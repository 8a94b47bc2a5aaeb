#pragma once

#include <dunlin/io/dataset.hpp>

#include "io/files.hpp"

namespace dunlin {

/// Streams the samples, and writes to /codes of `output` the least-squares weights of the atoms in
/// `result`. Returns their number.
std::size_t write_codes(const Path& result, const DataSource& source, double threshold,
                        const Path& output, bool overwrite);

}  // namespace dunlin
