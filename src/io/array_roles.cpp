#include "io/array_roles.hpp"

#include <dunlin/io/dataset.hpp>

#include "base/choice.hpp"
#include "io/label_array.hpp"

#include <array>
#include <numeric>

namespace dunlin {
namespace {

using NameList = std::vector<std::string>;

constexpr std::array sample_words{"x",      "data",    "features", "images",
                                  "inputs", "samples", "fea",      "arr_0"};
constexpr std::array label_words{"y", "label", "labels", "target", "targets", "gnd", "arr_1"};

bool is_called(const Path& name, std::span<const char* const> words) {
  return std::ranges::count(words, lower_case(name.filename().string())) > 0;
}

/// Whether one word, such as the x of "train_x", has given way to a word for labels.
bool is_counterpart(const std::string& labels, const std::string& samples) {
  const std::string name = lower_case(samples);
  for (const std::string_view word : sample_words) {
    for (auto at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
      for (const char* other : label_words) {
        if (lower_case(labels) == std::string(name).replace(at, word.size(), other)) return true;
      }
    }
  }
  return false;
}

template <class Test>
NameList those(NameList names, const Test& test) {
  std::erase_if(names, [&](const std::string& name) { return !test(name); });
  return names;
}

/// As PyTorch keeps images. Small or narrow ones could as well have their channels last.
bool has_channels_first(hsize_t first, hsize_t second, hsize_t third) {
  const auto [low, high] = std::minmax(second, third);
  return (first == 1 || first == 3) && low >= 8 && high <= 4 * low;
}

}  // namespace

std::string find_samples(const hdf5::Reader& file, const std::string& asked) {
  if (asked != DataSource().x || file.has_array(asked) || file.is_sparse(asked)) return asked;
  const NameList arrays = those(file.arrays(), [](const std::string& name) {
    return !is_called(name, label_words) &&
           !is_called(name, std::array{"dictionary", "parameters"});
  });
  const NameList matrices = those(arrays, [&](const std::string& name) {
    return std::ranges::count_if(file.dimensions(name), [](hsize_t side) { return side > 1; }) > 1;
  });
  for (const NameList& found :
       {those(arrays, [](const std::string& name) { return lower_case(name) == "/x"; }), arrays,
        matrices,
        those(matrices, [](const std::string& name) { return is_called(name, sample_words); })}) {
    if (found.size() == 1) return found[0];
  }
  refuse_role(file, "samples, such as /x");
}

void refuse_role(const hdf5::Reader& file, std::string_view role) {
  refuse("{} has no dataset that plainly holds the {}; it holds {}", file.title("/"), role,
         file.contents());
}

std::optional<std::string> find_labels(const hdf5::Reader& file, const std::string& asked,
                                       const std::string& samples, bool labels_alone) {
  if (asked != DataSource().y || file.has_array(asked)) return asked;
  if (labels_alone && file.arrays().size() == 1) return file.arrays()[0];
  const Path x = Path("/") / samples;
  const NameList others = those(file.arrays(), [&](const std::string& name) { return name != x; });
  for (const NameList& found :
       {those(others, [&](const std::string& name) { return is_counterpart(name, x); }),
        those(others, [&](const Path& name) {
          return name.parent_path() == x.parent_path() && is_called(name, label_words);
        })}) {
    if (found.size() == 1) return found[0];
  }
  return std::nullopt;
}

Axes find_axes(const hdf5::Reader& file, const std::string& samples,
               const std::optional<hdf5::Dimensions>& labels, bool transpose) {
  const hdf5::Dimensions stored = file.dimensions(samples);
  Axes axes(stored.size());
  std::ranges::iota(axes, 0);
  if (axes.size() < 2) return axes;
  const auto side = [&](std::size_t i) { return stored[axes[i]]; };
  const auto is_labelled = [&](std::size_t axis) {
    // One sample with a long one-hot label is never what a row or a column of labels means.
    return labels && stored[axis] > 1 && label_axis(*labels, stored[axis]);
  };
  const hdf5::Order order = file.order(samples);
  if (order != hdf5::Order::rows) std::ranges::reverse(axes);
  if (order == hdf5::Order::columns) {
    // There, tables mostly have a sample in each row, and stacks of images one on each page.
    bool last = (axes.size() > 2 && side(axes.size() - 1) >= side(0)) != transpose;
    if (is_labelled(axes.front()) != is_labelled(axes.back())) last = is_labelled(axes.back());
    if (last) std::rotate(axes.begin(), axes.end() - 1, axes.end());
  } else {
    const bool in_one_row = labels == hdf5::Dimensions{1, side(axes.size() - 1)};
    if (transpose || (in_one_row && !is_labelled(axes.front()) && is_labelled(axes.back())))
      std::ranges::reverse(axes);
  }
  if (axes.size() == 4 && !file.is_ours() && has_channels_first(side(1), side(2), side(3))) {
    std::rotate(axes.begin() + 1, axes.begin() + 2, axes.end());
  }
  return axes;
}

}  // namespace dunlin
