#pragma once

#include <dunlin/base/export.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace dunlin {

/// The layout of one sample, channels last. A table's row is a 1×1 image of many channels.
struct Shape {
  std::size_t height = 1;
  std::size_t width = 1;
  std::size_t channels = 1;

  constexpr std::size_t pixels() const { return height * width; }
  constexpr std::size_t size() const { return pixels() * channels; }
  bool operator==(const Shape&) const = default;
};

/// "28x28x1", or "784" for a table's row.
DUNLIN_API std::string to_string(Shape shape);

/// Where the stored values of sparse samples belong, as in SciPy's CSR format. All others are zero.
struct SparsePattern {
  std::vector<std::size_t> starts = {
      0};  ///< sample i has the values starts[i] to starts[i + 1] − 1
  std::vector<std::uint32_t> columns = {};  ///< each value's feature, from 0, ascending in a sample
};

/// One agent's own samples, end to end. There may be none.
struct Samples {
  using Values = std::variant<std::vector<std::uint8_t>, std::vector<float>, std::vector<double>>;

  Shape shape;
  Values values;
  std::vector<double> targets = {};  ///< a label or value per sample; dictionaries need none
  std::vector<std::string> label_names = {};  ///< what the labels 0, 1, ... stand for, if known
  std::string name = "the data";              ///< for messages
  std::optional<SparsePattern> sparse = {};   ///< if `values` leaves out the zeros of a table

  std::size_t size() const {
    if (sparse) return sparse->starts.size() - 1;
    return std::visit([](const auto& all) { return all.size(); }, values) / shape.size();
  }
};

}  // namespace dunlin
