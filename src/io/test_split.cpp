#include "io/test_split.hpp"

#include "base/fail.hpp"
#include "base/random.hpp"
#include "io/limits.hpp"
#include "io/sharding.hpp"

#include <array>
#include <map>

namespace dunlin {
namespace {

/// The rows of a class that are still to come, and how many of them the test set needs.
struct Stratum {
  std::size_t rows = 0;
  std::size_t wanted = 0;
};

using Strata = std::map<double, Stratum>;

template <class Visit>
void for_each_label(const LabelArray& y, Visit visit) {
  for (const Range rows : y.blocks()) {
    for (const double label : y.read(rows)) visit(label);
  }
}

/// None if the labels are rather the targets of a regression.
Strata count_classes(const DataFile& all) {
  constexpr std::size_t least_mean_rows = 4;
  Strata classes;
  if (!all.y) return classes;
  const std::size_t most = all.label_names().empty()
                               ? std::min(all.x.rows() / least_mean_rows, most_class_names)
                               : most_class_names;
  bool whole = true;
  for_each_label(*all.y, [&](double label) {
    whole = whole && label == std::floor(label) && classes.size() <= most;
    if (whole) ++classes[label].rows;
  });
  return whole && classes.size() <= most ? classes : Strata();
}

/// Rounding errors pass from class to class, so that the total is right.
std::size_t share_out(Strata& strata, double fraction) {
  std::size_t rows = 0;
  std::size_t wanted = 0;
  for (auto& [label, stratum] : strata) {
    rows += stratum.rows;
    const auto due = static_cast<std::size_t>(std::round(fraction * static_cast<double>(rows)));
    stratum.wanted = std::min(due - wanted, stratum.rows - 1);
    wanted += stratum.wanted;
  }
  return wanted;
}

}  // namespace

void split_off_test(const DataFile& all, double fraction, std::uint64_t seed, hdf5::Writer& train,
                    hdf5::Writer& test) {
  const std::size_t rows = all.x.rows();
  Strata strata = count_classes(all);
  const bool by_class = !strata.empty();
  if (!by_class) strata[0].rows = rows;
  if (share_out(strata, fraction) == 0) {
    refuse("--test-fraction {} leaves none of the {} samples for the test set", fraction, rows);
  }
  // Knuth's selection sampling.
  Random random(seed, Stream::dealing);
  std::vector<bool> held_out;
  const auto draw = [&](double label) {
    Stratum& stratum = strata[label];
    held_out.push_back(random.below(stratum.rows--) < stratum.wanted);
    if (held_out.back()) --stratum.wanted;
  };
  if (by_class) for_each_label(*all.y, draw);
  while (held_out.size() < rows) draw(0);
  copy_rows(all, [&](std::size_t row) { return held_out[row] ? 1 : 0; }, std::array{&train, &test});
}

}  // namespace dunlin
