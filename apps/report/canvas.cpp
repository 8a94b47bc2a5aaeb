#include "report/canvas.hpp"

#include "report/gnuplot.hpp"
#include "report/pen.hpp"
#include "report/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace dunlin::report {
namespace {

constexpr std::string_view look = R"(
set encoding utf8
set border 1 back linecolor rgb "#9aa4af"
set tics nomirror scale 0 textcolor rgb "#59636e"
set grid ytics back linetype 1 linecolor rgb "#e4e8ec"
set style fill transparent solid 0.18 noborder
set clip two
unset key
)";

std::string stroke(const Pen& pen, double width) {
  return fmt::format("linecolor rgb '{}' linewidth {} dashtype {}", pen.colour, width,
                     pen.dashes.empty() ? "solid" : fmt::format("({})", pen.dashes));
}

std::string mark(const Pen& pen, double line_width) {
  return fmt::format("pointtype {} pointsize {}", pen.mark.point_type, 0.425 * line_width);
}

}  // namespace

double width_of(std::string_view text) {
  const auto starts_letter = [](char c) { return (c & 0xc0) != 0x80; };
  return 7.4 * static_cast<double>(std::count_if(text.begin(), text.end(), starts_letter));
}

Canvas::Canvas(Format format, double width, double height)
    : format_(format), width_(width), height_(height) {
  if (format == Format::png) {
    add("set terminal pngcairo size {:.0f},{:.0f} fontscale 1.5 linewidth 2 dashlength 1.6 "
        "pointscale 2",
        2 * width, 2 * height);
  } else {
    add("set terminal svg size {:.0f},{:.0f} {}", width, height,
        format == Format::html ? "dynamic" : "fixed background 'white'");
  }
  add(" noenhanced rounded font 'sans-serif,12'{}", look);
  if (format != Format::html) add("set multiplot\n");
}

void Canvas::title(const std::string& text, double left, double top) {
  add("set label {} at {} font 'sans-serif Bold,13' textcolor rgb '#1f2328'\n", string(text),
      place(left + 12, top + title_height / 2));
}

void Canvas::legend_entry(std::size_t experiment, const std::string& text, double left,
                          double top) {
  const auto at = [&](double x) { return place(left + x, top + legend_row / 2); };
  const Pen pen = pen_of(experiment);
  add("set arrow from {} to {} nohead {}\n", at(12), at(38), stroke(pen, 2));
  add("set label '' at {} point {} linecolor rgb '{}'\n", at(38), mark(pen, 2), pen.colour);
  add("set label {} at {} textcolor rgb '#1f2328'\n", string(text), at(50));
}

void Canvas::panel(const Plot& plot, double left, double top) {
  double labels = 0;
  for (const Tick& tick : plot.y.ticks) labels = std::max(labels, width_of(tick.label));
  const double first = left + labels + 20;
  const double last = left + panel_width - 16;
  const double bottom = top + panel_height;
  add("set lmargin at screen {}\nset rmargin at screen {}\n", first / width_, last / width_);
  add("set tmargin at screen {}\nset bmargin at screen {}\n", 1 - (top + 10) / height_,
      1 - (bottom - 46) / height_);
  add("set label {} at {} center textcolor rgb '#59636e'\n", string(plot.x.title),
      place((first + last) / 2, bottom - 11));
  axis('x', plot.x);
  axis('y', plot.y);
  const double width = plot.curves.size() > 14 ? 1.2 : 2;
  std::string bands;
  std::vector<std::string> lines;
  for (const Curve& curve : plot.curves) {
    // Backwards, since the one point that is marked is the first.
    add("$e{} << END\n", curve.experiment);
    for (auto p = curve.points.rbegin(); p != curve.points.rend(); ++p) {
      add("{:.7g} {:.7g} {:.7g} {:.7g}\n", p->x, p->mean, p->least, p->most);
    }
    add("END\n");
    const Pen pen = pen_of(curve.experiment);
    if (curve.has_band)
      bands += fmt::format("$e{} using 1:3:4 with filledcurves linecolor rgb '{}', ",
                           curve.experiment, pen.colour);
    lines.push_back(fmt::format("$e{} using 1:2 with linespoints {} {} pointinterval 1000",
                                curve.experiment, stroke(pen, width), mark(pen, width)));
  }
  if (lines.empty()) lines.emplace_back("NaN");
  add("plot {}{}\nunset label\nunset arrow\n", bands, fmt::join(lines, ", "));
}

std::string Canvas::render() const { return run_gnuplot(script_ + "unset multiplot\n"); }

std::string Canvas::string(std::string_view text) const {
  return gnuplot_string(format_ == Format::png ? printable(text) : markup(text));
}

std::string Canvas::place(double left, double top) const {
  return fmt::format("screen {},{}", left / width_, 1 - top / height_);
}

// A tick's label is a format.
void Canvas::axis(char name, const Axis& scale) {
  std::vector<std::string> ticks;
  ticks.reserve(scale.ticks.size());
  for (const Tick& tick : scale.ticks) {
    ticks.push_back(fmt::format("{} {:e}", string(replaced(tick.label, "%", "%%")), tick.at));
  }
  add("unset logscale {0}\nset {0}range [{1:e}:{2:e}]\n", name, scale.low, scale.high);
  if (scale.logarithmic) add("set logscale {}\n", name);
  add("set {}tics ({}) offset {}\n", name, fmt::join(ticks, ", "), name == 'x' ? "0,0.2" : "0.2,0");
}

}  // namespace dunlin::report
