#include <dunlin/base/precision.hpp>

#include "base/choice.hpp"

namespace dunlin {

Precision parse_precision(std::string_view name) {
  return choose<Precision>(
      "precision", name,
      {{"f32", Precision::f32}, {"f64", Precision::f64}, {"bf16", Precision::bf16}});
}

}  // namespace dunlin
