#include "common/option_sources.hpp"

#include "api/run_config.hpp"
#include "base/fail.hpp"
#include "common/launch.hpp"

namespace dunlin::app {
namespace {

Config read_config(const std::string& path) {
  const Communicator comm(MPI_COMM_WORLD);
  std::string text;
  comm.on_root([&] {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored) &&
        std::filesystem::file_size(path) > 1 << 20) {
      refuse("{} is too large for a config file", path);
    }
    text = read_file(path);
  });
  return parse_toml(comm.broadcast(text), path);
}

/// Where the command line changes the run, what an earlier one filled in may no longer suit. Its
/// preset, if it had one, then chooses again.
Settings options_to_keep(Config config, bool changed) {
  if (const auto preset = config.run.find("preset"); preset != config.run.end())
    config.options.insert(*preset);
  if (!changed) return config.options;
  for (const auto& entry : filled_in_options(config)) config.options.erase(entry.first);
  return config.options;
}

}  // namespace

Settings gather_options(const Arguments& arguments, const Options& options,
                        const std::function<std::string()>& apply_preset, Claim& claim) {
  const Settings typed = read_arguments(arguments, options);
  require_whole_job();
  const std::string config = typed.contains("config") ? to_text(typed.at("config")) : "";
  const bool changes = std::any_of(typed.begin(), typed.end(), [&](const auto& entry) {
    const std::string& name = entry.first;
    return name != "config" && (name == "data" || name == "preset" || !claim.free.contains(name));
  });
  const Config earlier = config.empty() ? Config{} : read_config(config);
  const Settings stored = options_to_keep(earlier, changes);
  apply(options, stored, config);
  apply(options, typed, "the command line");
  const Settings before_preset = recorded_settings(options);
  if (const std::string preset = apply_preset ? apply_preset() : ""; !preset.empty()) {
    claim.config.run["preset"] = preset;
    if (!typed.contains("preset")) apply(options, stored, config);
    apply(options, typed, "the command line");
  }
  Settings given = recorded_settings(options);
  // What the preset has put in place of the run's own choice counts as filled in, and so does what
  // the run that is repeated filled in.
  const Settings repeated = changes ? Settings{} : filled_in_options(earlier);
  std::erase_if(given, [&](const auto& entry) {
    const auto before = before_preset.find(entry.first);
    const bool from_preset = before == before_preset.end() || before->second != entry.second;
    return (from_preset && !claim.defaults.contains(entry.first)) ||
           (repeated.contains(entry.first) && !typed.contains(entry.first));
  });
  return given;
}

}  // namespace dunlin::app
