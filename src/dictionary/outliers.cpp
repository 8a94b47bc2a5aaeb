#include "dictionary/outliers.hpp"

#include "dictionary/sample_blocks.hpp"

#include <algorithm>
#include <numeric>

namespace dunlin::dictionary {
namespace {

/// A histogram of squared lengths, in quarters of an octave from 2⁻²⁰⁰.
constexpr std::size_t bins = 1000;

/// An outlier's squared length is about 6 times the 99th percentile, or more.
constexpr std::size_t far = 10;

std::uint16_t bin_of(double squared_length) {
  return static_cast<std::uint16_t>(
      std::clamp(4 * (std::log2(squared_length) + 200), 0.0, bins - 1.0));
}

// White coordinates are turned at random, so a few of them tell a sample's length.
std::vector<std::uint16_t> bins_of(const Samples& samples, const Coordinates& coordinates) {
  const Matrix some =
      coordinates.forth.leftCols(std::min<Eigen::Index>(32, coordinates.forth.cols()));
  std::vector<std::uint16_t> result;
  result.reserve(samples.size());
  Matrix white;
  for_blocks(samples, coordinates.scale, [&](std::size_t /*first*/, Matrix& block) {
    if (coordinates.whitens()) {
      block.rowwise() -= coordinates.mean;
      white.noalias() = block * some;
    }
    for (const auto& row : (coordinates.whitens() ? white : block).rowwise()) {
      result.push_back(bin_of(row.squaredNorm()));
    }
  });
  return result;
}

/// The outliers among all agents' samples.
struct Tail {
  std::size_t first_bin = 0;
  double count = 0;
};

Tail far_tail(const Communicator& comm, const std::vector<std::uint16_t>& bin) {
  std::vector<double> up_to(bins);
  for (const std::uint16_t one : bin) ++up_to[one];
  comm.sum(up_to);
  std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
  const std::size_t last =
      std::ranges::lower_bound(up_to, 0.99 * up_to.back()) - up_to.begin() + far;
  return {last + 1, up_to.back() - up_to[std::min(last, bins - 1)]};
}

/// Returns the others.
Samples keep_below(std::size_t limit, const std::vector<std::uint16_t>& bin, Samples& samples) {
  const std::size_t n = samples.shape.size();
  std::vector<double> others;
  const auto compact = [&](auto& values) {
    auto end = values.begin();
    for (std::size_t i = 0; i < bin.size(); ++i) {
      if (bin[i] >= limit) others.append_range(std::span(values).subspan(i * n, n));
      for (std::size_t j = 0; bin[i] < limit && j < n; ++j) *end++ = values[i * n + j];
    }
    values.erase(end, values.end());
  };
  std::visit(compact, samples.values);
  return {samples.shape, std::move(others)};
}

}  // namespace

Outliers drop_outliers(const Communicator& comm, Samples& samples, const Coordinates& coordinates) {
  std::vector<std::uint16_t> bin;
  comm.together([&] { bin = bins_of(samples, coordinates); });
  const auto [limit, count] = far_tail(comm, bin);
  // Enough to learn from are the data, and the rest is padding.
  if (count == 0 || count >= 10 * static_cast<double>(samples.shape.size())) return {};
  Outliers outliers{static_cast<std::int64_t>(count)};
  comm.together([&] { outliers.own = keep_below(limit, bin, samples); });
  return outliers;
}

// Where the data lack some directions, outliers bring one each. A rare atom's samples share theirs.
std::int64_t restore_rare_atoms(const Communicator& comm, Samples& samples, Samples outliers,
                                const Coordinates& without, Eigen::Index lost) {
  constexpr Eigen::Index least_for_each = 5;
  std::vector<std::uint16_t> bin;
  comm.together([&] { bin = bins_of(samples, without); });
  const std::size_t limit = far_tail(comm, bin).first_bin;
  comm.together([&] { keep_below(limit, bins_of(outliers, without), outliers); });
  const auto count = static_cast<std::int64_t>(comm.sum(static_cast<double>(outliers.size())));
  if (count < least_for_each * lost) return 0;
  const auto append = [&](auto& values) {
    values.append_range(std::get<std::vector<double>>(outliers.values));
  };
  comm.together([&] { std::visit(append, samples.values); });
  return count;
}

}  // namespace dunlin::dictionary
