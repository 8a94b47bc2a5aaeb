#include "report/options.hpp"

#include <dunlin/api/training.hpp>

#include "base/choice.hpp"
#include "common/shared_options.hpp"
#include "io/run_folder.hpp"
#include "report/text.hpp"

namespace dunlin::report {
namespace {

/// What a run of a release without these options had. Not every default holds for such a run: the
/// first release did not refine.
Settings later_defaults(const Run& run) {
  Settings all = app::former_options(run.fact("solver"));
  all.insert({{"directed", false}, {"time-varying", false}, {"chebyshev", false}});
  if (run.fact("solver") != "train") return all;
  const TrainOptions train;
  all.insert({{"rounds", train.gossip.rounds},
              {"local-steps", train.gossip.local_steps},
              {"compress", train.gossip.compress},
              {"precondition", std::string("off")}});
  // A program that passes its own samples names no datasets.
  all.insert({{"x", std::string("x")}, {"y", std::string("y")}});
  return all;
}

std::string checksum_behind(const Run& run, const std::string& option) {
  if (option == "data") return run.fact("training-data") + run.fact("samples");
  if (option == "test") return run.fact("test-data");
  if (option == "start-from") return run.fact("start");
  return option == "topology" ? run.fact("graph") : "";
}

/// Equal choices read alike, and paths lose the folders that they share.
OptionColumn column_of(const std::string& name, const std::vector<RunOptions>& experiments) {
  std::map<std::string, std::string> texts;
  std::vector<Path> files;
  for (const RunOptions& options : experiments) {
    if (!options.contains(name)) continue;
    const Choice& choice = options.at(name);
    if (texts.emplace(choice.identity, choice.text).second && choice.is_file)
      files.push_back("/" / Path(choice.text));
  }
  const Path parent = files.empty() ? Path() : common_parent(files);
  OptionColumn column{name, {}};
  for (const RunOptions& options : experiments) {
    std::string& value = column.values.emplace_back();
    if (!options.contains(name)) continue;
    value = texts.at(options.at(name).identity);
    if (options.at(name).is_file) value = ("/" / Path(value)).lexically_relative(parent);
  }
  return column;
}

}  // namespace

RunOptions options_of(const Run& run) {
  const Settings filled_in = filled_in_options(run.config);
  RunOptions options{{"agents", {run.fact("agents"), run.fact("agents")}}};
  for (const auto& [name, value] : run.config.options) {
    const std::string checksum = checksum_behind(run, name);
    // A run that chooses to precondition records "on".
    const bool declined = name == "precondition" && lower_case(to_text(value)) == "auto";
    const std::string text = declined ? "off" : to_text(value);
    options[name] = {text, checksum.empty() ? lower_case(text) : checksum, !checksum.empty(),
                     filled_in.contains(name)};
  }
  for (const auto& [name, value] : later_defaults(run)) {
    options.insert({name, {to_text(value), to_text(value)}});
  }
  for (const char* name :
       {"seed", "out", "time-limit", "checkpoint-every", "report-every", "save-agents"}) {
    options.erase(name);
  }
  return options;
}

bool same_experiment(const RunOptions& a, const RunOptions& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& x, const auto& y) {
    return x.first == y.first &&
           (x.second.identity == y.second.identity || (x.second.filled_in && y.second.filled_in));
  });
}

bool comparable(const RunOptions& a, const RunOptions& b, std::string_view column) {
  const auto choice = [](const RunOptions& options, const std::string& name) {
    return options.contains(name) ? options.at(name) : Choice{};
  };
  const auto same = [&](const std::string& name) {
    return choice(a, name).identity == choice(b, name).identity;
  };
  // A checksum depends on how many agents share the data, so across those only the path can tell.
  const std::string data = column.starts_with("test_") ? "test" : "data";
  const bool same_data = same(data) || (!same("agents") && same("x") && same("y") &&
                                        choice(a, data).text == choice(b, data).text);
  if (!same_data) return false;
  if (column == "train_loss")
    return same("loss") && same("l1") && same("weight-decay") && same("standardize");
  if (column == "test_loss") return same("loss");
  return column != "approximation_error" || same("score");
}

bool OptionColumn::differs() const {
  return std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) != values.end();
}

std::vector<OptionColumn> option_columns(const std::vector<RunOptions>& experiments) {
  std::vector<std::string> names{"method", "model", "loss", "topology", "agents"};
  std::set<std::string> rest;
  for (const RunOptions& options : experiments) {
    for (const auto& entry : options) rest.insert(entry.first);
  }
  std::erase_if(names, [&](const std::string& name) { return rest.erase(name) == 0; });
  names.append_range(rest);
  std::vector<OptionColumn> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(column_of(name, experiments));
  return columns;
}

}  // namespace dunlin::report
