#pragma once

#include "io/files.hpp"

// A seal is a last line with the CRC-32 of all that comes before. HDF5 ignores it, and it can be
// checked before HDF5 has to parse what may be damaged.

namespace dunlin {

/// Appends the seal. `name` is for messages.
void seal(const Path& path, const Path& name);

/// False if the file was cut short or changed. It throws if the file cannot be read.
bool is_sealed(const Path& path);

}  // namespace dunlin
