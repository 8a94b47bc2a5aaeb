#include "backends/backend.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "base/choice.hpp"

namespace dunlin {

std::unique_ptr<Backend> make_backend(std::string_view device, Precision precision, int threads) {
  using Factory = std::unique_ptr<Backend> (*)(Precision, int);
  return choose<Factory>("device", device, {{"cpu", cpu::make_backend}})(precision, threads);
}

}  // namespace dunlin
