#pragma once

#include <array>
#include <string_view>

namespace dunlin::report {

/// How an experiment is drawn. No two of the first 140 are alike, and neighbours differ in more
/// than their colour.
struct Pen {
  struct Mark {
    int point_type;            ///< gnuplot's
    std::string_view outline;  ///< the same as an SVG path
  };

  std::string_view colour;
  std::string_view dashes;  ///< empty for a solid line
  Mark mark;
};

inline Pen pen_of(std::size_t experiment) {
  // Okabe and Ito's, with grey for yellow and black, which each vanish on one background.
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                               "#e69f00", "#56b4e9", "#808080"};
  constexpr std::array dashes{"", "7,5", "1,4", "8,4,1,4"};
  constexpr std::array<Pen::Mark, 5> marks{{{7, "M-4,0a4,4 0 0 0 8,0a4,4 0 0 0-8,0"},
                                            {5, "M-4,-4h8v8h-8z"},
                                            {9, "M0,-5.3l5.3,8h-10.6z"},
                                            {13, "M0,-5.6l5.6,5.6L0,5.6L-5.6,0z"},
                                            {11, "M0,5.3l5.3,-8h-10.6z"}}};
  return {colours[experiment % colours.size()], dashes[experiment / colours.size() % dashes.size()],
          marks[experiment % marks.size()]};
}

}  // namespace dunlin::report
