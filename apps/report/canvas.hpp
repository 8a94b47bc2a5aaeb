#pragma once

#include "report/plot.hpp"

#include <fmt/format.h>

namespace dunlin::report {

enum class Format { html, svg, png };

// In the pixels of an SVG. A PNG has twice as many.
constexpr double panel_width = 360;
constexpr double panel_height = 270;
constexpr double title_height = 30;
constexpr double legend_row = 20;

/// Roughly, in pixels.
double width_of(std::string_view text);

/// A gnuplot script that draws at given places, counted from the top left.
class Canvas {
 public:
  Canvas(Format format, double width, double height);

  // These two appear with the next panel.
  void title(const std::string& text, double left, double top);
  void legend_entry(std::size_t experiment, const std::string& text, double left, double top);

  /// The bands come first and then the lines, in the order of the curves.
  void panel(const Plot& plot, double left, double top);

  std::string render() const;

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    script_ += fmt::format(format, std::forward<Values>(values)...);
  }

  std::string string(std::string_view text) const;
  std::string place(double left, double top) const;
  void axis(char name, const Axis& scale);

  Format format_;
  double width_;
  double height_;
  std::string script_;
};

}  // namespace dunlin::report
