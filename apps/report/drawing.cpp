#include "report/drawing.hpp"

#include "base/fail.hpp"
#include "report/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace dunlin::report {
namespace {

/// Without gnuplot's titles, which browsers show as tips, and its many empty groups.
std::string tidied(const std::string& svg) {
  std::vector<std::string> lines;
  std::istringstream stream(svg.substr(svg.find("<svg")));
  for (std::string line; std::getline(stream, line);) {
    line.erase(0, line.find_first_not_of('\t'));
    line.erase(std::min(line.find("<title>"), line.size()));
    if (line == "</g>" && !lines.empty() && lines.back().starts_with("<g fill")) {
      lines.pop_back();
    } else if (!line.empty() && !line.starts_with("<desc>")) {
      lines.push_back(line);
    }
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string legend_text(const Experiment& experiment) {
  const std::size_t seeds = experiment.runs.size();
  return experiment.name + (seeds > 1 ? fmt::format(" ({} seeds)", seeds) : "");
}

/// The legend's entries flow like words, and the plots follow. Returns the bottom.
double lay_out(const Study& study, std::size_t across, double top, Canvas& canvas) {
  double left = 0;
  for (std::size_t i = 0; i < study.experiments.size(); ++i) {
    const std::string text = legend_text(study.experiments[i]);
    const double width = 56 + width_of(text);
    if (left > 0 && left + width > panel_width * across) {
      left = 0;
      top += legend_row;
    }
    canvas.legend_entry(i, text, left, top);
    left += width;
  }
  top += legend_row + 6;
  std::size_t count = 0;
  for (const Quantity& metric : study.metrics) {
    for (const Quantity& abscissa : study.abscissas) {
      if (count % across == 0 && count > 0) top += title_height + panel_height;
      left = panel_width * (count++ % across);
      canvas.title(metric.title, left, top);
      canvas.panel(make_plot(study, metric, abscissa), left, top + title_height);
    }
  }
  return top + title_height + panel_height + 10;
}

}  // namespace

std::string with_own_ids(std::string svg, std::string_view prefix) {
  for (const std::string_view start : {" id=\"", " id='", "href='#", "url(#"}) {
    svg = replaced(svg, start, fmt::format("{}{}-", start, prefix));
  }
  return svg;
}

std::string inline_plot(const Plot& plot, std::string_view id) {
  Canvas canvas(Format::html, panel_width, panel_height);
  canvas.panel(plot, 0, 0);
  std::string svg = tidied(canvas.render());
  int element = 0;
  for (const bool bands : {true, false}) {
    for (const Curve& curve : plot.curves) {
      if (bands && !curve.has_band) continue;
      svg = replaced(svg, fmt::format(R"(id="gnuplot_plot_{}")", ++element),
                     fmt::format(R"(class="curve e{}")", curve.experiment));
    }
  }
  return with_own_ids(svg, id);
}

std::string draw_picture(const std::vector<Study>& studies, Format format) {
  std::size_t across = 0;
  for (const Study& study : studies)
    across = std::max(across, study.metrics.size() * study.abscissas.size());
  if (across == 0) refuse("no run has a row in its metrics.csv yet, so there is nothing to draw");
  across = across == 4 ? 2 : std::min<std::size_t>(across, 3);
  const auto draw = [&](Canvas& canvas) {
    double top = 10;
    for (const Study& study : studies) {
      if (!study.metrics.empty()) top = lay_out(study, across, top, canvas);
    }
    return top;
  };
  Canvas trial(format, 1, 1);
  Canvas canvas(format, panel_width * across, draw(trial));
  draw(canvas);
  return format == Format::png ? canvas.render() : tidied(canvas.render());
}

}  // namespace dunlin::report
