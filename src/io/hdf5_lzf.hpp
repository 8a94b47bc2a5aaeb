#pragma once

#include <hdf5.h>

namespace dunlin::hdf5 {

inline constexpr H5Z_filter_t lzf_filter = 32000;

/// Lets HDF5 read h5py's LZF compression, which it lacks. Debian's plugin for it does not load.
void register_lzf();

}  // namespace dunlin::hdf5
