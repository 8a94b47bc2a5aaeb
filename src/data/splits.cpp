#include "data/splits.hpp"

#include "base/random.hpp"

#include <algorithm>
#include <numeric>

namespace dunlin {
namespace {

std::vector<std::size_t> in_order_of(std::span<const double> targets) {
  std::vector<std::size_t> rows(targets.size());
  std::ranges::iota(rows, 0);
  std::stable_sort(rows.begin(), rows.end(),
                   [&](std::size_t a, std::size_t b) { return targets[a] < targets[b]; });
  return rows;
}

/// Marsaglia and Tsang's method for Gamma(α + 1), times U^(1/α). That underflows for small α.
double log_of_gamma_draw(double alpha, Random& random) {
  const double d = alpha + 2.0 / 3;
  for (;;) {
    const double x = random.normal();
    const double v = std::pow(1 + x / std::sqrt(9 * d), 3);
    if (v > 0 && std::log(1 - random.uniform()) < x * x / 2 + d - d * v + d * std::log(v)) {
      return std::log(d * v) + std::log(1 - random.uniform()) / alpha;
    }
  }
}

/// The running sums of a Dirichlet draw, which end in 1.
std::vector<double> cumulative_shares(std::size_t count, double alpha, Random& random) {
  std::vector<double> shares(count);
  for (double& share : shares) share = log_of_gamma_draw(alpha, random);
  const double largest = *std::max_element(shares.begin(), shares.end());
  double sum = 0;
  for (double& share : shares) share = sum += std::exp(share - largest);
  for (double& share : shares) share /= sum;
  return shares;
}

/// Each empty shard takes a row from one that can spare it.
void fill_empty_shards(std::vector<std::size_t>& shard_of_row, std::size_t shards, Random& random) {
  std::vector<std::size_t> sizes(shards);
  for (const std::size_t shard : shard_of_row) ++sizes[shard];
  for (std::size_t shard = 0; shard < shards; ++shard) {
    while (sizes[shard] == 0) {
      std::size_t& owner = shard_of_row[random.below(shard_of_row.size())];
      if (sizes[owner] < 2) continue;
      --sizes[owner];
      ++sizes[owner = shard];
    }
  }
}

}  // namespace

std::vector<std::size_t> split_iid(std::size_t rows, std::size_t shards, std::uint64_t seed) {
  std::vector<std::size_t> shard_of_row(rows);
  for (std::size_t row = 0; row < rows; ++row) shard_of_row[row] = row % shards;
  Random(seed, Stream::dealing, 1).shuffle(shard_of_row);
  return shard_of_row;
}

std::vector<std::size_t> split_sorted(std::span<const double> targets, std::size_t shards) {
  const std::vector<std::size_t> rows = in_order_of(targets);
  std::vector<std::size_t> shard_of_row(rows.size());
  for (std::size_t place = 0; place < rows.size(); ++place)
    shard_of_row[rows[place]] = place * shards / rows.size();
  return shard_of_row;
}

std::vector<std::size_t> split_dirichlet(std::span<const double> labels, std::size_t shards,
                                         double alpha, std::uint64_t seed) {
  Random random(seed, Stream::dealing, 2);
  std::vector<std::size_t> rows = in_order_of(labels);
  std::vector<std::size_t> shard_of_row(rows.size());
  for (auto first = rows.begin(); first != rows.end();) {
    const double label = labels[*first];
    const std::span members(first, std::find_if(first, rows.end(), [&](std::size_t row) {
                              return labels[row] != label;
                            }));
    random.shuffle(members);
    const std::vector<double> ends = cumulative_shares(shards, alpha, random);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const double place = (static_cast<double>(i) + 0.5) / static_cast<double>(members.size());
      shard_of_row[members[i]] = std::upper_bound(ends.begin(), ends.end(), place) - ends.begin();
    }
    first += std::ssize(members);
  }
  fill_empty_shards(shard_of_row, shards, random);
  return shard_of_row;
}

}  // namespace dunlin
