#include "io/hdf5_lzf.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

extern "C" {
#include <liblzf/lzf.h>
}

namespace dunlin::hdf5 {
namespace {

/// Returns the size of what replaces the buffer, or 0 for a failure.
std::size_t unpack_lzf(unsigned flags, std::size_t count, const unsigned* parameters,
                       std::size_t bytes, std::size_t* capacity, void** buffer) {
  if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;
  // The third parameter, if there is one, is the writer's estimate of a chunk's size.
  for (std::size_t room = std::max<std::size_t>({count > 2 ? parameters[2] : 0, bytes, 1});
       room <= UINT_MAX; room *= 2) {
    void* chunk = H5allocate_memory(room, /*clear=*/false);
    if (chunk == nullptr) break;
    errno = 0;
    if (const unsigned size = lzf_decompress(*buffer, bytes, chunk, room)) {
      H5free_memory(std::exchange(*buffer, chunk));
      *capacity = room;
      return size;
    }
    const bool overflowed = errno == E2BIG;
    H5free_memory(chunk);
    if (!overflowed) break;
  }
  return 0;
}

}  // namespace

void register_lzf() {
  const H5Z_class2_t filter{
      H5Z_CLASS_T_VERS, lzf_filter, /*encoder_present=*/0, /*decoder_present=*/1, "lzf", nullptr,
      nullptr,          unpack_lzf};
  H5Zregister(&filter);
}

}  // namespace dunlin::hdf5
