#pragma once

#include "report/canvas.hpp"

namespace dunlin::report {

/// An SVG element without a title or a legend. Its ids start with `id`, and what belongs to
/// experiment 3 has the class e3.
std::string inline_plot(const Plot& plot, std::string_view id);

/// The file of one picture: each study's plots, three in a row, under its legend.
std::string draw_picture(const std::vector<Study>& studies, Format format);

/// Lets several SVGs share a page.
std::string with_own_ids(std::string svg, std::string_view prefix);

}  // namespace dunlin::report
