#pragma once

#include <cstddef>
#include <string_view>

namespace dunlin {

inline std::size_t big_endian_number(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

}  // namespace dunlin
