#include "backends/cpu/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace dunlin::cpu {

Memory::Memory(std::size_t bytes) : size_(bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  const bool large = bytes >= huge_page / 8;
  const std::size_t alignment = large ? huge_page : cache_line;
  std::size_t space = (ceil_div(bytes, alignment) + 1) * alignment;
  void* start =
      large ? mmap(nullptr, space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            : std::calloc(space, 1);
  if (start == nullptr || start == MAP_FAILED) throw std::bad_alloc();
  if (large) {
    block_.reset(start, [space](void* block) { munmap(block, space); });
    madvise(start, space, MADV_HUGEPAGE);
  } else {
    block_.reset(start, std::free);
  }
  data_ = static_cast<std::byte*>(std::align(alignment, bytes, start, space));
}

}  // namespace dunlin::cpu
