#include "io/run_folder.hpp"

#include "base/choice.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>

namespace dunlin {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t format_version = 1;

void list_differences(const Settings& there, const Settings& here,
                      const std::set<std::string>& free, std::vector<std::string>& differences) {
  Settings names = there;
  names.insert(here.begin(), here.end());
  for (const auto& entry : names) {
    const std::string& name = entry.first;
    const auto text = [&](const Settings& settings) {
      return settings.contains(name) ? to_text(settings.at(name)) : "unset";
    };
    if (free.contains(name) || lower_case(text(there)) == lower_case(text(here))) continue;
    differences.push_back(fmt::format("{} is {} there and {} here", name, text(there), text(here)));
  }
}

Config stored_config(const Path& path) {
  Config stored = parse_toml(read_file(path), path.string());
  if (stored.run.empty())
    refuse("{} is not a run's own, and would be lost; choose another --out", path.string());
  return stored;
}

std::string difference_from(Config stored, const Claim& claim) {
  stored.options.insert(claim.former.begin(), claim.former.end());
  stored.options.insert(claim.defaults.begin(), claim.defaults.end());
  std::vector<std::string> differences;
  // The checksums of the data are those of the agents' parts.
  const Settings& run = claim.config.run;
  if (stored.run.contains("agents") && stored.run.at("agents") != run.at("agents")) {
    return fmt::format("agents is {} there and {} here", to_text(stored.run.at("agents")),
                       to_text(run.at("agents")));
  }
  list_differences(stored.run, run, claim.free, differences);
  list_differences(stored.options, claim.config.options, claim.free, differences);
  differences.resize(std::min<std::size_t>(differences.size(), 4));
  return fmt::format("{}", fmt::join(differences, "; "));
}

bool has_finished(const Path& run) {
  return fs::exists(summary_path(run)) && fs::exists(result_path(run));
}

Claim with_format(Claim claim) {
  claim.config.run["format"] = format_version;
  return claim;
}

}  // namespace

Path finished_result(const Path& run) {
  require_readable(run);
  if (!fs::is_directory(run)) return run;
  if (!fs::exists(result_path(run)))
    refuse("this needs a finished run, and {} has no result.h5", run.string());
  return result_path(run);
}

std::string describe_samples(Shape shape, std::uint32_t checksum) {
  return fmt::format("samples of {} with checksum {:08x}", to_string(shape), checksum);
}

Shape described_shape(const std::string& description, std::size_t channels) {
  std::istringstream words(description);
  std::string word;
  Shape shape{.channels = channels};
  char times = 0;
  words >> word >> word >> shape.height >> times >> shape.width;
  return words && times == 'x' ? shape : Shape{.channels = channels};
}

// Inputs may move: their checksums stand for them.
std::set<std::string> free_options() {
  return {"data",         "test",      "out",        "start-from",
          "threads",      "device",    "time-limit", "checkpoint-every",
          "report-every", "filled-in", "preset"};
}

Settings filled_in_options(const Config& config) {
  if (!config.run.contains("filled-in")) return {};
  const std::string list = to_text(config.run.at("filled-in"));
  Settings options = config.options;
  std::erase_if(options, [&](const auto& entry) {
    return list.find(fmt::format(" {}={} ", entry.first, to_text(entry.second))) ==
           std::string::npos;
  });
  return options;
}

Settings earlier_choices(const Path& folder, Claim claim) {
  std::error_code ignored;
  if (!fs::exists(config_path(folder), ignored)) return {};
  if (claim.overwrite && has_finished(folder)) return {};
  const Config stored = stored_config(config_path(folder));
  Settings choices = filled_in_options(stored);
  for (const auto& entry : claim.former) {
    if (!stored.options.contains(entry.first)) choices.insert(entry);
  }
  Settings& options = claim.config.options;
  std::erase_if(choices, [&](const auto& entry) {
    const auto given = options.find(entry.first);
    return given != options.end() && to_text(given->second) != "auto" &&
           !claim.former.contains(entry.first);
  });
  for (const auto& [name, value] : choices) options[name] = value;
  return difference_from(stored, with_format(claim)).empty() ? choices : Settings{};
}

std::optional<Metrics> read_summary(const Path& run) {
  if (!fs::is_regular_file(summary_path(run))) return std::nullopt;
  const auto json = nlohmann::ordered_json::parse(read_file(summary_path(run)), nullptr, false);
  if (!json.is_object()) refuse("{} is damaged", summary_path(run).string());
  Metrics summary;
  for (const auto& [name, value] : json.items()) {
    if (value.is_number()) summary.push_back({name, value.get<double>()});
    if (value.is_boolean()) summary.push_back({name, value.get<bool>()});
  }
  return summary;
}

// The first look changes nothing, not even for the lock. Only the second one is safe from other
// jobs.
RunFolder::RunFolder(Path folder, Claim claim)
    : folder_(std::move(folder)), claim_(with_format(std::move(claim))), holds_(inspect()) {
  if (holds_ == Holds::finished_run) return;
  make_writable_folder(folder_);
  lock_.emplace(folder_);
  holds_ = inspect();
}

RunFolder::Holds RunFolder::inspect() const {
  std::error_code ignored;
  const bool is_run = fs::exists(config_path(folder_), ignored);
  const Config stored = is_run ? stored_config(config_path(folder_)) : Config{};
  for (const auto path :
       {summary_path, result_path, picture_path, divergence_path, metrics_path, checkpoints_path}) {
    if (path == checkpoints_path && fs::is_empty(path(folder_), ignored)) continue;
    require_replaceable(path(folder_), claim_.overwrite || is_run, claim_.inputs);
  }
  if (!is_run) return Holds::other_run;
  if (const std::string difference = difference_from(stored, claim_); !difference.empty()) {
    if (claim_.overwrite) return Holds::other_run;
    refuse("{} holds another run ({}); choose another --out, or add --overwrite", folder_.string(),
           difference);
  }
  if (!has_finished(folder_)) return Holds::unfinished_run;
  return claim_.overwrite ? Holds::other_run : Holds::finished_run;
}

// The summary goes first, so that a run that is being replaced never looks finished.
void RunFolder::begin() {
  for (const auto path : {summary_path, result_path, picture_path, divergence_path, config_path}) {
    if (path != config_path) fs::remove(path(folder_));
    Draft::remove_abandoned(path(folder_));
  }
  write_file(config_path(folder_), to_toml(claim_.config));
}

void RunFolder::note_divergence(std::string_view message) const {
  std::ofstream(divergence_path(folder_)) << message << '\n';
}

void RunFolder::finish(const Metrics& summary) {
  nlohmann::ordered_json json{{"format", format_version}};
  for (const Metric& metric : summary) {
    std::visit([&](auto value) { json[metric.name] = value; }, metric.value);
  }
  write_file(summary_path(folder_), json.dump(2) + "\n");
}

}  // namespace dunlin
