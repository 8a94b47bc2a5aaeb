#include "report/run.hpp"

#include "base/fail.hpp"
#include "io/run_folder.hpp"
#include "report/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace dunlin::report {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_runs = 2000;
constexpr int deepest_level = 3;

/// The first 1,024 rows, and then 512 in each doubling, which suits a logarithmic axis too.
bool is_shown(std::size_t row) {
  return row % std::max<std::size_t>(std::bit_floor(row) / 512, 1) == 0;
}

/// For runs that left no message.
bool rows_diverge(const Run& run) {
  const double loss = find_metric(run.figures, "train_loss").value_or(0);
  return !std::isfinite(loss + find_metric(run.figures, "consensus_error").value_or(0)) ||
         (loss > 0 && loss > 100 * (1 + run.cell(0, "train_loss")));
}

// In this order, a run that finishes meanwhile is either running or whole.
Run read_run(const Path& folder) {
  Run run;
  run.folder = folder;
  const bool running = FolderLock::is_held(folder);
  run.config = parse_toml(read_file(config_path(folder)), config_path(folder).string());
  if (run.fact("solver") != "train" && run.fact("solver") != "learn")
    refuse("{} is not a run's own", config_path(folder).string());
  const std::optional<Metrics> summary = read_summary(folder);
  run.history = read_metrics(metrics_path(folder), is_shown);
  run.figures = summary.value_or(Metrics{});
  for (std::size_t i = 0; !run.history.rows.empty() && i < run.history.names.size(); ++i) {
    run.figures.push_back({run.history.names[i], run.history.rows.back()[i]});
  }
  if (summary) {
    run.condition =
        find_metric(*summary, "converged") == 0 ? Condition::not_converged : Condition::finished;
  } else if (fs::is_regular_file(divergence_path(folder))) {
    run.condition = Condition::diverged;
    run.last_words = read_file(divergence_path(folder));
  } else if (rows_diverge(run)) {
    run.condition = Condition::diverged;
  } else if (running) {
    run.condition = Condition::running;
  }
  return run;
}

class Search {
 public:
  /// False for a folder without a run, readable or not.
  bool visit(const Path& path, int level) {
    if (found.runs.size() > most_runs) return true;
    try {
      if (!fs::is_directory(path)) return false;
      const bool is_run = fs::is_regular_file(config_path(path));
      if (!is_run && level == deepest_level) return false;
      const auto [entry, is_new] = holds_runs_.emplace(fs::canonical(path), is_run);
      if (!is_new) return entry->second;
      if (is_run) {
        found.runs.push_back(read_run((fs::absolute(path) / "").lexically_normal().parent_path()));
        return true;
      }
      for (const Path& inner : list_folder(path)) {
        if (visit(inner, level + 1)) entry->second = true;
      }
      return entry->second;
    } catch (const std::runtime_error& error) {
      found.left_out.emplace_back(error.what());
      return true;
    }
  }

  FoundRuns found;

 private:
  std::map<Path, bool> holds_runs_;
};

std::string no_run_in(const std::string& place) {
  return fmt::format("there is no run in {}: a run is a folder with a config.toml", place);
}

std::string entry_of(const Settings& settings, const std::string& key) {
  return settings.contains(key) ? to_text(settings.at(key)) : "";
}

}  // namespace

double Run::cell(std::size_t row, std::string_view column) const {
  const auto& names = history.names;
  const auto at = std::find(names.begin(), names.end(), column);
  return at == names.end() || row >= history.rows.size() ? NAN
                                                         : history.rows[row][at - names.begin()];
}

std::string Run::option(const std::string& key) const { return entry_of(config.options, key); }
std::string Run::fact(const std::string& key) const { return entry_of(config.run, key); }

FoundRuns find_runs(const std::vector<std::string>& paths) {
  Search search;
  std::vector<std::string> without_runs;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(path, ignored))) require_readable(path);
    if (!search.visit(path, 0) && fs::is_directory(path, ignored)) without_runs.push_back(path);
    if (search.found.runs.size() > most_runs) refuse("a report takes at most {} runs", most_runs);
  }
  FoundRuns& found = search.found;
  if (found.runs.empty()) {
    if (!found.left_out.empty()) refuse("{}", found.left_out.front());
    refuse("{}", no_run_in(paths.front() + (paths.size() > 1 ? " or the other paths" : "")));
  }
  for (const std::string& path : without_runs) found.left_out.push_back(no_run_in(path));
  const std::vector folders(std::from_range, std::views::transform(found.runs, &Run::folder));
  found.parent = common_parent(folders);
  for (Run& run : found.runs) run.name = run.folder.lexically_relative(found.parent);
  return std::move(found);
}

}  // namespace dunlin::report
