#include "graph/supplied_weights.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

namespace dunlin {
namespace {

class SuppliedMatrix {
 public:
  /// A matrix's entry (i, j) is W(i, j). A list's edge from i to j is W(j, i).
  SuppliedMatrix(const EdgeTable& table, bool directed, std::string_view advice)
      : table_(table), directed_(directed), advice_(advice), columns_(table.nodes.size()) {
    for (const auto& [row, column, value, line] : table.entries) {
      const bool reversed = directed && !table.is_matrix;
      const int i = reversed ? column : row;
      const int j = reversed ? row : column;
      if (value < 0) reject(fmt::format("{} is negative", describe(i, j, {value, line})));
      const auto [stored, is_new] = columns_[j].insert({i, {value, line}});
      if (is_new || stored->second.value == value) continue;
      reject(fmt::format("{} contradicts line {}", describe(i, j, {value, line}),
                         stored->second.line));
    }
    for (int j = 0; j < agents() && !directed; ++j) make_symmetric(j);
    for (int j = 0; j < agents(); ++j) complete_diagonal(j);
  }

  MixingSchedule schedule() && {
    std::vector<std::vector<int>> lists(agents());
    for (int j = 0; j < agents(); ++j) {
      for (const auto& [i, weight] : columns_[j]) {
        if (weight.value > 0) lists[j].push_back(i);
      }
    }
    const auto kept = std::make_shared<const std::vector<Column>>(std::move(columns_));
    return {Graph::of_lists(std::move(lists), directed_), "file",
            [kept](int receiver, int sender) { return (*kept)[sender].at(receiver).value; }};
  }

 private:
  struct Weight {
    double value = 0;
    std::size_t line = 0;
  };
  using Column = std::map<int, Weight>;

  int agents() const { return static_cast<int>(columns_.size()); }

  std::string describe(int i, int j, Weight weight) const {
    return fmt::format("W({}, {}) = {:.8g}{}", table_.nodes[i], table_.nodes[j], weight.value,
                       weight.line > 0 ? fmt::format(" (line {})", weight.line) : "");
  }

  [[noreturn]] void reject(const std::string& reason) const {
    refuse("{} is not a mixing matrix: {}{}", table_.file, reason, advice_);
  }

  void make_symmetric(int j) {
    for (const auto& [i, weight] : columns_[j]) {
      Weight& mirror = columns_[i].insert({j, table_.is_matrix ? Weight{} : weight}).first->second;
      if (std::abs(mirror.value - weight.value) > 1e-7) {
        reject(
            fmt::format("it is not symmetric, since {} but {}; for push-sum or DMSP add --directed",
                        describe(i, j, weight), describe(j, i, mirror)));
      }
      mirror.value = weight.value;
    }
  }

  /// What rounding to the digits of the file can leave of a sum. Under three digits they must be
  /// exact.
  static double slack(const Column& column) {
    for (const double unit : {1e-3, 1e-4, 1e-5, 1e-6}) {
      const auto is_whole = [&](const auto& entry) {
        return std::abs(std::remainder(entry.second.value, unit)) < 1e-12;
      };
      if (std::all_of(column.begin(), column.end(), is_whole)) {
        return std::min(static_cast<double>(column.size()) * unit / 2 + 1e-12, 0.009);
      }
    }
    return 1e-6;
  }

  /// The diagonal takes up that rounding. A list may leave the diagonal out.
  void complete_diagonal(int j) {
    Column& column = columns_[j];
    const bool given = table_.is_matrix || column.contains(j);
    double sum = 0;
    for (const auto& [i, weight] : column) sum += weight.value;
    if (given ? std::abs(sum - 1) > slack(column) : sum >= 1) {
      reject(fmt::format("{} {} sums to {:.8g}{}", directed_ ? "column" : "row", table_.nodes[j],
                         sum, given ? ", not 1" : " without its diagonal"));
    }
    Weight& diagonal = column[j];
    if ((given && diagonal.value == 0) || diagonal.value + 1 - sum <= 0) {
      reject(fmt::format("{}, and the diagonal must be positive", describe(j, j, diagonal)));
    }
    diagonal.value += 1 - sum;
  }

  const EdgeTable& table_;
  bool directed_;
  std::string_view advice_;
  std::vector<Column> columns_;
};

}  // namespace

MixingSchedule supplied_schedule(const EdgeTable& table, bool directed, std::string_view advice) {
  return SuppliedMatrix(table, directed, advice).schedule();
}

}  // namespace dunlin
