#include "io/graph_picture.hpp"

#include "base/fail.hpp"
#include "graph/layout.hpp"

#include <algorithm>

namespace dunlin {
namespace {

constexpr double canvas = 800;
constexpr std::size_t most_edges = 500'000;

std::string lines_of(const Graph& graph, const std::vector<Point>& at, double radius) {
  std::string lines;
  std::size_t count = 0;
  for (int i = 0; i < graph.agents(); ++i) {
    for (const int j : graph.destinations(i)) {
      if (!graph.directed() && j < i) continue;
      if (++count > most_edges) refuse("--svg draws at most {} edges", most_edges);
      const Point end = at[j] - std::polar(radius, std::arg(at[j] - at[i]));
      lines += fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)"
                           "\n",
                           at[i].real(), at[i].imag(), end.real(), end.imag());
    }
  }
  return fmt::format(R"(<g stroke="#567" stroke-width="{:.2f}" stroke-opacity="{}"{}>)"
                     "\n{}</g>\n",
                     std::clamp(radius / 10, 0.3, 3.0), count > 1000 ? 0.3 : 0.8,
                     graph.directed() ? R"svg( marker-end="url(#arrow)")svg" : "", lines);
}

}  // namespace

std::string graph_picture(const Topology& topology) {
  const Graph graph =
      topology.period == Topology::never_repeats ? topology.at(0) : topology.support;
  const double radius = std::clamp(90 / std::sqrt(graph.agents()), 1.0, 32.0);
  std::vector<Point> at = lay_out_graph(graph);
  for (Point& point : at) point = Point(canvas, canvas) / 2.0 + (canvas / 2 - radius - 10) * point;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}" width="{0}" height="{0}">
<marker id="arrow" viewBox="0 0 8 6" refX="8" refY="3" markerWidth="8" markerHeight="6" orient="auto"><path d="M0 0L8 3L0 6z" fill="#567"/></marker>
<rect width="100%" height="100%" fill="white"/>
{1}<g fill="#1f6f8b" font-family="sans-serif" font-size="{2:.1f}" text-anchor="middle">
)",
      canvas, lines_of(graph, at, radius), radius);
  for (int i = 0; i < graph.agents(); ++i) {
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)"
                       "\n",
                       at[i].real(), at[i].imag(), radius);
    if (graph.agents() > 100) continue;
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" fill="white">{}</text>)"
                       "\n",
                       at[i].real(), at[i].imag() + 0.35 * radius, i);
  }
  return svg + "</g>\n</svg>\n";
}

}  // namespace dunlin
