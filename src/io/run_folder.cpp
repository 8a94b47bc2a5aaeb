#include "io/run_folder.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>
#include <sys/file.h>
#include <nlohmann/json.hpp>

namespace dunlin {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t format_version = 1;
constexpr const char* config_file = "config.toml";
constexpr const char* metrics_file = "metrics.csv";
constexpr const char* summary_file = "summary.json";

void list_differences(const Settings& there, const Settings& here,
                      const std::set<std::string>& free, std::vector<std::string>& differences) {
  Settings names = there;
  names.insert(here.begin(), here.end());
  for (const auto& entry : names) {
    const std::string& name = entry.first;
    const auto text = [&](const Settings& settings) {
      return settings.contains(name) ? to_text(settings.at(name)) : "unset";
    };
    if (free.contains(name) || text(there) == text(here)) continue;
    differences.push_back(fmt::format("{} is {} there and {} here", name, text(there), text(here)));
  }
}

Config stored_config(const Path& path) {
  Config stored = parse_toml(read_file(path), path.string());
  if (stored.run.empty())
    refuse("{} is not a run's own, and would be lost; choose another --out", path.string());
  return stored;
}

void require_same_run(const Path& folder, const Config& stored, const Config& config,
                      const std::set<std::string>& free) {
  std::vector<std::string> differences;
  list_differences(stored.run, config.run, free, differences);
  list_differences(stored.options, config.options, free, differences);
  if (differences.empty()) return;
  differences.resize(std::min<std::size_t>(differences.size(), 4));
  refuse("{} holds another run ({}); choose another --out, or add --overwrite", folder.string(),
         fmt::join(differences, "; "));
}

}  // namespace

RunFolder::RunFolder(Path folder, Config config, const std::set<std::string>& free, bool overwrite,
                     const std::vector<Path>& inputs)
    : folder_(std::move(folder)) {
  config.run["format"] = format_version;
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) refuse("cannot make the folder {}: {}", folder_.string(), error.message());
  lock();
  // The summary goes first, so that a run that is being replaced never looks finished.
  const std::vector<Path> outputs{folder_ / summary_file, result_path(), folder_ / metrics_file};
  const bool is_run = fs::exists(folder_ / config_file);
  const Config stored = is_run ? stored_config(folder_ / config_file) : Config{};
  for (const Path& output : outputs) prepare_output(output, overwrite || is_run, inputs);
  if (is_run && !overwrite) {
    require_same_run(folder_, stored, config, free);
    finished_ = fs::exists(outputs[0]) && fs::exists(outputs[1]);
    if (finished_) return;
  }
  for (const Path& output : outputs) fs::remove(output);
  write_file(folder_ / config_file, to_toml(config));
  metrics_.open(folder_ / metrics_file);
}

// The kernel drops a dead job's lock. A file system that has no locks must not stop the run.
void RunFolder::lock() {
  std::FILE* folder = std::fopen(folder_.c_str(), "re");
  if (folder == nullptr) refuse("cannot open {}: {}", folder_.string(), system_error());
  lock_.reset(folder, std::fclose);
  if (flock(fileno(folder), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    refuse("another job is writing to {}", folder_.string());
  }
}

void RunFolder::record(const Metrics& metrics) {
  std::vector<std::string_view> names;
  std::vector<std::string> values;
  for (const Metric& metric : metrics) {
    names.push_back(metric.name);
    values.push_back(std::visit([](auto value) { return fmt::to_string(value); }, metric.value));
  }
  if (metrics_.tellp() == 0) metrics_ << fmt::format("{}\n", fmt::join(names, ","));
  metrics_ << fmt::format("{}\n", fmt::join(values, ",")) << std::flush;
  if (!metrics_) fail("cannot write {}: {}", (folder_ / metrics_file).string(), system_error());
}

void RunFolder::finish(const Metrics& summary) {
  nlohmann::ordered_json json{{"format", format_version}};
  for (const Metric& metric : summary) {
    std::visit([&](auto value) { json[metric.name] = value; }, metric.value);
  }
  write_file(folder_ / summary_file, json.dump(2) + "\n");
}

}  // namespace dunlin
