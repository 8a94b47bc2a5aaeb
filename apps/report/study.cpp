#include "report/study.hpp"

#include "base/choice.hpp"
#include "report/text.hpp"

#include <cmath>
#include <set>

namespace dunlin::report {
namespace {

constexpr std::size_t most_metrics = 12;

/// A seed that has diverged would spoil the mean of the others, and a repeated one is no new
/// sample.
bool belongs(const Experiment& experiment, const Run& run, const RunOptions& options) {
  return experiment.diverged() == (run.condition == Condition::diverged) &&
         same_experiment(experiment.options, options) &&
         std::none_of(experiment.runs.begin(), experiment.runs.end(),
                      [&](const Run& other) { return other.option("seed") == run.option("seed"); });
}

void add_run(std::vector<Experiment>& experiments, Run run) {
  const RunOptions options = options_of(run);
  auto own = std::find_if(experiments.begin(), experiments.end(),
                          [&](const Experiment& other) { return belongs(other, run, options); });
  if (own == experiments.end()) own = experiments.insert(own, {run.name, {}, options});
  for (auto& [name, choice] : own->options) {
    if (choice.identity != options.at(name).identity) choice.text = choice.identity = "auto";
  }
  own->runs.push_back(std::move(run));
}

/// "sign" for sign-0 and sign_seed12, or nothing if the names do not end in numbers that way.
std::string stem_of(const std::vector<Run>& runs) {
  std::set<std::string> stems;
  for (const Run& run : runs) {
    std::string stem = run.name;
    const auto trim = [&](const char* characters) {
      stem.erase(stem.find_last_not_of(characters) + 1);
    };
    trim("0123456789");
    trim("-_=./ ");
    if (lower_case(stem).ends_with("seed")) stem.resize(stem.size() - 4);
    trim("-_=./ ");
    stems.insert(stem);
  }
  return stems.size() == 1 ? *stems.begin() : "";
}

void name_seeds(std::vector<Experiment>& experiments) {
  std::vector<std::string> stems;
  stems.reserve(experiments.size());
  for (const Experiment& experiment : experiments) {
    stems.push_back(experiment.runs.size() > 1 ? stem_of(experiment.runs) : experiment.name);
  }
  for (std::size_t i = 0; i < stems.size(); ++i) {
    Experiment& experiment = experiments[i];
    if (!stems[i].empty() && std::count(stems.begin(), stems.end(), stems[i]) == 1) {
      experiment.name = stems[i];
    } else if (experiment.runs.size() > 1) {
      experiment.name += " … " + experiment.runs.back().name;
    }
  }
}

std::vector<Quantity> metrics_in(const Study& study) {
  std::set<std::string> columns;
  for (const Experiment& experiment : study.experiments) {
    for (const Run& run : experiment.runs) {
      if (!run.history.rows.empty())
        columns.insert(run.history.names.begin(), run.history.names.end());
      for (const Quantity& known : known_metrics()) {
        if (find_metric(run.figures, known.column)) columns.insert(known.column);
      }
    }
  }
  std::vector<Quantity> metrics = known_metrics();
  std::erase_if(metrics, [&](const Quantity& known) { return columns.erase(known.column) == 0; });
  for (const Quantity& abscissa : abscissas_of(study.solver)) columns.erase(abscissa.column);
  for (const std::string& column : columns) metrics.push_back({column, column});
  return metrics;
}

std::vector<Quantity> chosen_metrics(std::vector<Quantity> all,
                                     const std::vector<std::string>& names) {
  std::vector<Quantity> chosen;
  for (const std::string& name : names) {
    std::copy_if(all.begin(), all.end(), std::back_inserter(chosen),
                 [&](const Quantity& metric) { return metric.column == name; });
  }
  if (!names.empty()) return chosen;
  std::erase_if(all, [](const Quantity& metric) {
    return metric.column == "step" || metric.column == "step_size";
  });
  all.resize(std::min(all.size(), most_metrics));
  return all;
}

std::vector<Quantity> chosen_abscissas(const std::vector<Quantity>& all,
                                       const std::vector<std::string>& names) {
  const Choices<std::size_t> choices{{"epochs", 0}, {"iterations", 0}, {"time", 1}, {"bytes", 2}};
  std::vector<Quantity> chosen;
  std::set<std::size_t> taken;
  for (const std::string& name : names) {
    const std::size_t index = choose("against", name, choices);
    if (taken.insert(index).second) chosen.push_back(all[index]);
  }
  return names.empty() ? all : chosen;
}

}  // namespace

std::vector<Condition> Experiment::conditions() const {
  std::vector<Condition> all(runs.size());
  std::transform(runs.begin(), runs.end(), all.begin(), std::mem_fn(&Run::condition));
  return all;
}

std::optional<Figure> last_figure(const Experiment& experiment, std::string_view column) {
  const bool any_ended =
      std::any_of(experiment.runs.begin(), experiment.runs.end(), std::mem_fn(&Run::ended));
  std::vector<double> values;
  for (const Run& run : experiment.runs) {
    const std::optional<double> value = find_metric(run.figures, column);
    if (value && run.ended() == any_ended) values.push_back(*value);
  }
  if (values.empty()) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  double squares = 0;
  for (const double value : values) sum += value;
  for (const double value : values) squares += std::pow(value - sum / count, 2);
  const bool alike = std::equal(values.begin() + 1, values.end(), values.begin());
  return Figure{sum / count, alike ? 0 : std::sqrt(squares / (count - 1))};
}

std::optional<std::size_t> Study::best(const Quantity& metric) const {
  using enum Quantity::Kind;
  if (metric.kind != accuracy && metric.kind != loss && metric.kind != error) return std::nullopt;
  std::vector<std::pair<double, std::size_t>> ranking;
  for (std::size_t i = 0; i < experiments.size(); ++i) {
    const std::optional<Figure> figure = last_figure(experiments[i], metric.column);
    if (figure && std::isfinite(figure->mean) && !experiments[i].diverged())
      ranking.emplace_back(metric.kind == accuracy ? -figure->mean : figure->mean, i);
  }
  std::sort(ranking.begin(), ranking.end());
  for (const auto& entry : ranking) {
    const RunOptions& first = experiments[ranking[0].second].options;
    if (!comparable(first, experiments[entry.second].options, metric.column)) return std::nullopt;
  }
  if (ranking.empty() || (ranking.size() > 1 && ranking[0].first == ranking[1].first))
    return std::nullopt;
  return ranking[0].second;
}

std::vector<Study> make_studies(std::vector<Run> runs, const Selection& selection) {
  std::vector<Study> studies{{"train", {}, {}, {}}, {"learn", {}, {}, {}}};
  for (Run& run : runs) {
    Study& study = studies[run.fact("solver") == "train" ? 0 : 1];
    add_run(study.experiments, std::move(run));
  }
  std::erase_if(studies, [](const Study& study) { return study.experiments.empty(); });
  std::set<std::string> columns;
  for (Study& study : studies) {
    name_seeds(study.experiments);
    const std::vector<Quantity> all = metrics_in(study);
    for (const Quantity& metric : all) columns.insert(metric.column);
    study.metrics = chosen_metrics(all, selection.metrics);
    study.abscissas = chosen_abscissas(abscissas_of(study.solver), selection.against);
  }
  for (const std::string& name : selection.metrics) {
    if (columns.empty() || columns.contains(name)) continue;
    refuse("no run has a column '{}'; choose --metrics from {}", name,
           printable(fmt::to_string(fmt::join(columns, ", "))));
  }
  return studies;
}

}  // namespace dunlin::report
