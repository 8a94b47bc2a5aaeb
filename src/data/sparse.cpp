#include "data/sparse.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <functional>

namespace dunlin {

void check_pattern(const Samples& samples) {
  if (!samples.sparse) return;
  const auto& [starts, columns] = *samples.sparse;
  const std::size_t stored = std::visit([](const auto& all) { return all.size(); }, samples.values);
  if (starts.empty() || starts.front() != 0 || !std::is_sorted(starts.begin(), starts.end()) ||
      starts.back() != stored || columns.size() != stored) {
    refuse(
        "the starts of the sparse samples of {} must ascend from 0 to their {} values, and each "
        "value needs a column",
        samples.name, stored);
  }
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const auto first = columns.begin() + starts[row];
    const auto last = columns.begin() + starts[row + 1];
    if (first == last) continue;
    if (std::adjacent_find(first, last, std::greater_equal()) != last ||
        last[-1] >= samples.shape.size()) {
      refuse("the columns of sample {} of {} must ascend, and stay below {}", row, samples.name,
             samples.shape.size());
    }
  }
}

void fit_features(Samples& samples, Shape shape) {
  if (!samples.sparse || shape.pixels() != 1) return;
  const auto drop_the_rest = [&](auto& values) {
    auto& [starts, columns] = *samples.sparse;
    std::size_t kept = 0;
    std::size_t i = 0;
    for (std::size_t& start : starts) {
      for (; i < start; ++i) {
        if (columns[i] >= shape.size()) continue;
        columns[kept] = columns[i];
        values[kept++] = values[i];
      }
      start = kept;
    }
    columns.resize(kept);
    values.resize(kept);
  };
  if (samples.shape.size() > shape.size()) std::visit(drop_the_rest, samples.values);
  samples.shape = shape;
}

double dense_bytes(const Samples& samples) {
  const std::size_t each =
      std::visit([](const auto& all) { return sizeof all[0]; }, samples.values);
  return static_cast<double>(samples.size()) * static_cast<double>(samples.shape.size() * each);
}

void make_dense(Samples& samples) {
  if (!samples.sparse) return;
  const auto spread = [&]<class T>(std::vector<T>& values) {
    const std::size_t features = samples.shape.size();
    std::vector<T> table(samples.size() * features);
    for (std::size_t row = 0; row < samples.size(); ++row) {
      for_each_stored(samples, row, [&](std::size_t j, auto value) {
        table[row * features + j] = static_cast<T>(value);
      });
    }
    values = std::move(table);
  };
  std::visit(spread, samples.values);
  samples.sparse.reset();
}

}  // namespace dunlin
