#include "report/table.hpp"

#include "report/pen.hpp"
#include "report/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace dunlin::report {
namespace {

std::string swatch_and_name(const Study& study, std::size_t index) {
  const Pen pen = pen_of(index);
  const Experiment& experiment = study.experiments[index];
  const std::vector names(std::from_range, experiment.runs | std::views::transform(&Run::name) |
                                               std::views::transform(markup));
  return fmt::format(
      R"(<span class="key"><svg viewBox="-22 -7 29 14" aria-hidden="true"><path d="M-21,0H0" stroke="{0}" )"
      R"(stroke-width="2" stroke-dasharray="{1}"/><path d="{2}" fill="{0}"/></svg><span><bdi>{3}</bdi>{4}</span></span>)",
      pen.colour, pen.dashes.empty() ? "none" : pen.dashes, pen.mark.outline,
      markup(experiment.name),
      names.size() > 1 ? fmt::format(R"( <small title="{}">{} seeds</small>)",
                                     fmt::join(names, ", "), names.size())
                       : "");
}

/// A heading, and a cell for each experiment.
struct Column {
  std::string kind;
  std::string heading;
  std::vector<std::string> cells;  ///< HTML
  std::optional<std::size_t> best = {};
};

/// On a phone a row is a card, whose cells carry their own headings.
std::string table(const Study& study, std::string_view title, const std::vector<Column>& columns) {
  std::string html =
      fmt::format(R"(<h3>{}</h3><div class="card scroll"><table><thead><tr><th>Run</th>)", title);
  for (const Column& column : columns)
    html += fmt::format(R"(<th class="{}">{}</th>)", column.kind, markup(column.heading));
  html += "</tr></thead><tbody>\n";
  for (std::size_t i = 0; i < study.experiments.size(); ++i) {
    html += fmt::format(R"(<tr class="e{}"><th scope="row">{}</th>)", i, swatch_and_name(study, i));
    for (const Column& column : columns) {
      html += fmt::format(R"(<td class="{}{}" data-name="{}">{}</td>)", column.kind,
                          column.best == i ? " best" : "", markup(column.heading), column.cells[i]);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

Column figure_column(const Study& study, const Quantity& quantity) {
  Column column{"figure", quantity.title, {}, study.best(quantity)};
  for (const Experiment& experiment : study.experiments) {
    const std::optional<Figure> figure = last_figure(experiment, quantity.column);
    column.cells.push_back(figure ? figure_text(quantity.kind, figure->mean, figure->deviation)
                                  : "");
  }
  return column;
}

std::string shared_options(const std::vector<OptionColumn>& options, bool several) {
  std::string items;
  for (const OptionColumn& option : options) {
    if (option.differs()) continue;
    items += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", markup(option.name),
                         markup(option.values.front()));
  }
  return fmt::format("<details><summary>Options{}</summary><dl>\n{}</dl></details>\n",
                     several ? " that all share" : "", items);
}

std::string last_words(const Study& study) {
  std::string html;
  for (const Experiment& experiment : study.experiments) {
    for (const Run& run : experiment.runs) {
      if (run.last_words.empty()) continue;
      html += fmt::format("<p class=\"note\"><bdi>{}</bdi>: {}</p>\n", markup(run.name),
                          markup(run.last_words));
    }
  }
  return html;
}

}  // namespace

std::string legend(const Study& study) {
  std::string html = "<ul class=\"legend\">\n";
  for (std::size_t i = 0; i < study.experiments.size(); ++i) {
    html += fmt::format("<li class=\"e{}\" tabindex=\"0\">{}</li>\n", i, swatch_and_name(study, i));
  }
  return html + "</ul>\n";
}

std::string results_table(const Study& study) {
  std::vector<Column> columns{{"state", "State", {}}};
  for (const Experiment& experiment : study.experiments)
    columns[0].cells.push_back(badges(experiment.conditions()));
  for (const Quantity& metric : study.metrics) columns.push_back(figure_column(study, metric));
  for (const Quantity& cost : abscissas_of(study.solver))
    columns.push_back(figure_column(study, cost));
  return table(study, "Results", columns) + last_words(study);
}

std::string options_table(const Study& study) {
  const std::vector all(std::from_range,
                        std::views::transform(study.experiments, &Experiment::options));
  const std::vector<OptionColumn> options = option_columns(all);
  std::vector<Column> columns;
  for (const OptionColumn& option : options) {
    if (!option.differs()) continue;
    columns.push_back({"option", option.name, {}});
    for (const std::string& value : option.values) columns.back().cells.push_back(markup(value));
  }
  return (columns.empty() ? "" : table(study, "Options that differ", columns)) +
         shared_options(options, all.size() > 1);
}

std::string badges(const std::vector<Condition>& conditions) {
  using enum Condition;
  std::vector<std::string> all;
  for (const auto& [condition, word] : {std::pair{finished, "finished"},
                                        {not_converged, "not converged"},
                                        {running, "running"},
                                        {unfinished, "unfinished"},
                                        {diverged, "diverged"}}) {
    const auto count = std::count(conditions.begin(), conditions.end(), condition);
    if (count == 0) continue;
    all.push_back(fmt::format(R"(<span class="badge {}">{}{}</span>)", replaced(word, " ", "-"),
                              conditions.size() > 1 ? fmt::format("{} ", count) : "", word));
  }
  return fmt::to_string(fmt::join(all, " "));
}

}  // namespace dunlin::report
