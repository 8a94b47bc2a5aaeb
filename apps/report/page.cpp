#include "report/page.hpp"

#include "report/drawing.hpp"
#include "report/gallery.hpp"
#include "report/style.hpp"
#include "report/table.hpp"
#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>

namespace dunlin::report {
namespace {

std::string headline(const Study& study, const Quantity& metric) {
  const bool alone = study.experiments.size() == 1;
  const std::optional<std::size_t> best = study.best(metric);
  const std::optional<Figure> figure =
      best ? last_figure(study.experiments[*best], metric.column) : std::nullopt;
  if (!figure) return "";
  return fmt::format(
      "<span><b>{}</b> {}</span>", figure_text(metric.kind, figure->mean),
      alone ? "in the last row"
            : fmt::format("best: <bdi>{}</bdi>", markup(study.experiments[*best].name)));
}

/// A plot against each abscissa, of which the style shows the chosen one.
std::string plot_card(const Study& study, std::size_t index) {
  const Quantity& metric = study.metrics[index];
  std::string views;
  for (std::size_t i = 0; i < study.abscissas.size(); ++i) {
    const Plot plot = make_plot(study, metric, study.abscissas[i]);
    views += fmt::format(
        R"(<div class="view tab{}" role="img" aria-label="{} against {}">{}{}</div>)", i,
        markup(metric.title), study.abscissas[i].title,
        plot.curves.empty() ? "<small>Nothing to draw.</small>"
                            : inline_plot(plot, fmt::format("{}{}-{}", study.solver, index, i)),
        plot.hides_zeros ? "<small>A logarithmic axis leaves out zeros.</small>" : "");
  }
  return fmt::format("<figure class=\"card\"><figcaption><h3>{}</h3>{}</figcaption>\n{}</figure>\n",
                     markup(metric.title), headline(study, metric), views);
}

std::string plots(const Study& study) {
  if (study.metrics.empty()) return "<p class=\"card note\">There are no rows to plot yet.</p>\n";
  std::string tabs;
  for (std::size_t i = 0; i < study.abscissas.size(); ++i) {
    const Quantity& abscissa = study.abscissas[i];
    tabs += fmt::format(
        R"(<input type="radio" name="{0}" id="{0}-{1}" class="tab{1}"{2}><label for="{0}-{1}">{3}</label>)",
        study.solver, i, i == 0 ? " checked" : "",
        abscissa.kind == Quantity::Kind::bytes ? "Bytes" : abscissa.title);
  }
  std::string cards;
  for (std::size_t i = 0; i < study.metrics.size(); ++i) cards += plot_card(study, i);
  const bool seeds = std::any_of(study.experiments.begin(), study.experiments.end(),
                                 [](const Experiment& one) { return one.runs.size() > 1; });
  return fmt::format("<div>{}\n{}<div class=\"plots\">\n{}</div></div>\n{}", tabs, legend(study),
                     cards,
                     seeds ? "<p class=\"note\">A line is the mean over seeds, and its band "
                             "reaches from the least to "
                             "the largest. In the table, ± is their standard deviation.</p>\n"
                           : "");
}

std::string section(const Study& study) {
  return fmt::format(
      "<section><h2>{}</h2>\n{}{}{}<div class=\"galleries\">\n{}{}</div></section>\n",
      study.solver == "train" ? "Training" : "Dictionary learning", plots(study),
      results_table(study), options_table(study), graph_gallery(study), atom_gallery(study));
}

/// Pointing at an experiment anywhere fades the others' curves.
std::string highlights(const std::vector<Study>& studies) {
  std::size_t count = 0;
  for (const Study& study : studies) count = std::max(count, study.experiments.size());
  std::string css;
  for (std::size_t i = 0; i < count; ++i) {
    css += fmt::format("section:has(.e{0}:hover,.e{0}:focus) .curve.e{0}{{opacity:1}}\n", i);
  }
  return css;
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %R %Z", std::localtime(&now))};
}

}  // namespace

std::string make_page(const std::string& title, const std::vector<Study>& studies,
                      const std::vector<std::string>& left_out) {
  std::vector<Condition> conditions;
  std::string body;
  for (const std::string& reason : left_out)
    body += fmt::format("<p class=\"card note\">Left out: {}</p>\n", markup(reason));
  for (const Study& study : studies) {
    body += section(study);
    for (const Experiment& experiment : study.experiments) {
      const std::vector<Condition> own = experiment.conditions();
      conditions.append_range(own);
    }
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{0} · Dunlin report</title>
<style>{1}{2}</style></head>
<body><header><p class="brand">Dunlin report</p><h1>{0}</h1>
<p>{3} <span>{4}, as of {5}</span></p></header>
<main>
{6}</main>
<footer>Made by dunlin-report {7}, with gnuplot.</footer></body></html>
)",
                     markup(title), page_style, highlights(studies), badges(conditions),
                     counted(conditions.size(), "run"), time_now(), body, DUNLIN_VERSION);
}

}  // namespace dunlin::report
