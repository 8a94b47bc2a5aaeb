#include "dictionary/matching.hpp"

namespace dunlin::dictionary {
namespace {

using Eigen::Index;
constexpr Index none = -1;

/// The Hungarian method: each new row reaches a free column by the cheapest chain of exchanges,
/// found by Dijkstra's search. Prices on the columns keep every step's cost from being negative.
class Matcher {
 public:
  explicit Matcher(const Matrix& gain)
      : gain_(gain),
        price_(Row::Zero(gain.cols())),
        row_of_(gain.cols(), none),
        column_of_(gain.rows(), none) {}

  std::vector<Index> run() && {
    for (Index row = 0; row < gain_.rows(); ++row) add(row);
    return std::move(column_of_);
  }

 private:
  double cost(Index row, Index column) const { return price_[column] - gain_(row, column); }

  void add(Index new_row) {
    std::vector<double> distance(gain_.cols(), HUGE_VAL);
    std::vector<Index> reached_from(gain_.cols(), none);
    std::vector<bool> settled(gain_.cols());
    Index column = none;
    for (Index row = new_row; row != none; row = row_of_[column]) {
      const double base = column == none ? 0 : distance[column] - cost(row, column);
      column = none;
      for (Index j = 0; j < gain_.cols(); ++j) {
        if (settled[j]) continue;
        if (base + cost(row, j) < distance[j]) {
          distance[j] = base + cost(row, j);
          reached_from[j] = row;
        }
        if (column == none || distance[j] < distance[column]) column = j;
      }
      settled[column] = true;
    }
    for (Index j = 0; j < gain_.cols(); ++j) {
      if (settled[j]) price_[j] += distance[column] - distance[j];
    }
    while (column != none) {
      row_of_[column] = reached_from[column];
      std::swap(column, column_of_[row_of_[column]]);
    }
  }

  const Matrix& gain_;
  Row price_;
  std::vector<Index> row_of_;
  std::vector<Index> column_of_;
};

}  // namespace

std::vector<Index> best_matching(const Matrix& gain) { return Matcher(gain).run(); }

}  // namespace dunlin::dictionary
