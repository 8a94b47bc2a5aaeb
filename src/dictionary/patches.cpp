#include "dictionary/patches.hpp"

#include <algorithm>

namespace dunlin::dictionary {
namespace {

template <int Channels>
using Pixels = Eigen::Map<Eigen::Array<float, Channels, Eigen::Dynamic,
                                       Channels == 1 ? Eigen::RowMajor : Eigen::ColMajor>>;

/// Calls work(patch's index, its pixels), with the number of channels known to the compiler.
template <class Work>
void for_pixels(Floats& patches, Eigen::Index channels, const Work& work) {
  for (Eigen::Index i = 0; i < patches.rows(); ++i) {
    if (channels == 1) work(i, Pixels<1>(patches.row(i).data(), 1, patches.cols()));
    if (channels == 3) work(i, Pixels<3>(patches.row(i).data(), 3, patches.cols() / 3));
  }
}

}  // namespace

Range PatchGrid::covering(Range pixels) const {
  if (pixels.size == 0) return {};
  const std::size_t first = pixels.first - std::min(pixels.first, side - 1);
  return {first, std::min(pixels.end(), rows()) - first};
}

Range PatchGrid::reach(Range pixels) const {
  const Range patches = covering(pixels);
  return {patches.first, patches.size > 0 ? patches.size + side - 1 : 0};
}

Floats remove_means(Floats& patches, std::size_t channels) {
  Floats means(patches.rows(), channels);
  for_pixels(patches, means.cols(), [&]<class Map>(Eigen::Index i, Map pixels) {
    const Eigen::Array<float, Map::RowsAtCompileTime, 1> mean = pixels.rowwise().mean();
    pixels.colwise() -= mean;
    std::copy(mean.begin(), mean.end(), means.row(i).begin());
  });
  return means;
}

void add_means(Floats& patches, const Floats& means) {
  for_pixels(patches, means.cols(), [&]<class Map>(Eigen::Index i, Map pixels) {
    pixels.colwise() += Eigen::Array<float, Map::RowsAtCompileTime, 1>::Map(means.row(i).data());
  });
}

// The sums of `side` rows are open at a time, and row y of the image is row y mod side of them.
void filter_rows(const PatchGrid& grid, Range pixels, const PatchFilter& filter,
                 const std::function<void(std::size_t, std::span<const float>)>& sink) {
  constexpr std::size_t patches_at_once = 1024;
  const auto side = static_cast<Eigen::Index>(grid.side);
  const auto channels = static_cast<Eigen::Index>(grid.image.channels);
  Floats sums = Floats::Zero(side, static_cast<Eigen::Index>(grid.row_size()));
  Floats totals = Floats::Zero(side, sums.cols());
  Floats patches;
  Eigen::VectorXf weights;
  const Range rows = grid.covering(pixels);
  for (std::size_t y = rows.first; y < grid.reach(pixels).end() && y < pixels.end(); ++y) {
    const Eigen::Index top = static_cast<Eigen::Index>(y) % side;
    Eigen::RowVectorXf row_totals = Eigen::RowVectorXf::Zero(sums.cols());
    for (std::size_t first = 0; y < rows.end() && first < grid.columns();
         first += patches_at_once) {
      filter(y, Range{0, grid.columns()}.piece(first, patches_at_once), patches, weights);
      const Eigen::Index run = side * channels;
      for (Eigen::Index p = 0; p < patches.rows(); ++p) {
        const Eigen::Index left = (static_cast<Eigen::Index>(first) + p) * channels;
        for (Eigen::Index i = 0, row = top; i < side; ++i, row = row + 1 < side ? row + 1 : 0) {
          float* sum = &sums(row, left);
          const float* estimate = &patches(p, i * run);
#pragma omp simd
          for (Eigen::Index j = 0; j < run; ++j) sum[j] += weights[p] * estimate[j];
        }
        row_totals.segment(left, run).array() += weights[p];
      }
    }
    totals.rowwise() += row_totals;
    sums.row(top).array() /= totals.row(top).array();
    if (y >= pixels.first) sink(y, {&sums(top, 0), grid.row_size()});
    sums.row(top).setZero();
    totals.row(top).setZero();
  }
}

void multiply(const HostProduct& product, const Floats& a, const Floats& b, Floats& c) {
  c.resize(a.rows(), b.cols());
  product(a.data(), b.data(), c.data(), a.rows(), a.cols(), b.cols());
}

}  // namespace dunlin::dictionary
