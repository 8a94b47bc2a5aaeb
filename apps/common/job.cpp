#include "common/job.hpp"

#include "api/result_files.hpp"
#include "api/run_config.hpp"
#include "base/fail.hpp"
#include "common/launch.hpp"
#include "common/stopping.hpp"
#include "data/statistics.hpp"
#include "io/columns.hpp"
#include "solver/checkpoints.hpp"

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

Job::Job(std::string solver, const Options& own)
    : solver_(std::move(solver)),
      shared_{.source = {}, .agent = {}, .out = "runs/" + solver_},
      options_(shared_.declare(solver_ == "train", own)) {
  claim_.defaults = recorded_settings(options_);
  claim_.former = former_options(solver_);
  claim_.free = free_options();
}

void Job::parse(const Arguments& arguments, const std::function<std::string()>& apply_preset) {
  const Settings typed = read_arguments(arguments, options_);
  require_whole_job();
  const std::string config = typed.contains("config") ? to_text(typed.at("config")) : "";
  const bool changes = std::any_of(typed.begin(), typed.end(), [&](const auto& entry) {
    const std::string& name = entry.first;
    return name != "config" && (name == "data" || name == "preset" || !claim_.free.contains(name));
  });
  const Config earlier = config.empty() ? Config{} : read_config(config);
  const Settings stored = options_to_keep(earlier, changes);
  apply(options_, stored, config);
  apply(options_, typed, "the command line");
  const Settings before_preset = recorded_settings(options_);
  if (const std::string preset = apply_preset ? apply_preset() : ""; !preset.empty()) {
    claim_.config.run["preset"] = preset;
    if (!typed.contains("preset")) apply(options_, stored, config);
    apply(options_, typed, "the command line");
  }
  given_ = recorded_settings(options_);
  // What the preset has put in place of the run's own choice counts as filled in, and so does what
  // the run that is repeated filled in.
  const Settings repeated = changes ? Settings{} : filled_in_options(earlier);
  std::erase_if(given_, [&](const auto& entry) {
    const auto before = before_preset.find(entry.first);
    const bool from_preset = before == before_preset.end() || before->second != entry.second;
    return (from_preset && !claim_.defaults.contains(entry.first)) ||
           (repeated.contains(entry.first) && !typed.contains(entry.first));
  });
  require(source().path, "--data");
  require(source().x, "--x");
  require(source().y, "--y");
  require(shared_.out, "--out");
  check_checkpoint_options(checkpoints());
  if (!shared_.time_limit.empty()) time_limit_ = parse_time_limit(shared_.time_limit);
  agent_.emplace(MPI_COMM_WORLD, shared_.agent);
  shared_.agent = agent_->options();
  comm().on_root([&] { progress_.emplace(shared_.progress); });
}

Samples Job::load(const std::string& role, const std::string& path, bool with_targets) {
  const Stopwatch clock;
  Samples samples = load_samples(comm(), {path, source().x, with_targets ? source().y : ""});
  comm().on_root([&] { require_same_columns(source().path, path); });
  claim_.inputs.emplace_back(path);
  claim_.config.run[role] = describe_data(comm(), samples);
  reading_seconds_ += clock.seconds();
  return samples;
}

void Job::load_start(const std::function<std::span<const double>(const Path&)>& read) {
  if (shared_.start_from.empty()) return;
  comm().together([&] {
    const Path path = finished_result(shared_.start_from);
    if (comm().is_root()) require_same_columns(path, source().path);
    claim_.inputs.push_back(path);
    claim_.config.run["start"] = fmt::format("a result with checksum {:08x}", checksum(read(path)));
  });
}

Claim Job::claim() const {
  Claim claim = claim_;
  Config& config = claim.config;
  config.options = recorded_settings(options_);
  describe_run(solver_, *agent_, given_, config);
  for (const char* name : {"data", "test", "out", "start-from"}) {
    const auto path = config.options.find(name);
    if (path == config.options.end()) continue;
    path->second = std::filesystem::absolute(to_text(path->second)).string();
  }
  if (!agent_->graph_checksum().empty()) claim.free.insert("topology");
  claim.overwrite = shared_.overwrite;
  return claim;
}

void Job::keep_earlier_choices() {
  std::string text;
  comm().on_root([&] { text = to_toml({earlier_choices(shared_.out, claim()), {}}); });
  apply(options_, parse_toml(comm().broadcast(text), shared_.out).options, shared_.out);
}

bool Job::begin() {
  comm().on_root([&] { folder_.emplace(shared_.out, claim()); });
  const auto holds = [&](RunFolder::Holds what) {
    return comm().any(folder_ && folder_->holds() == what);
  };
  if (holds(RunFolder::Holds::finished_run)) {
    say(fmt::format("This run has already finished in {}.", shared_.out));
    return false;
  }
  if (holds(RunFolder::Holds::other_run)) remove_checkpoints(comm(), checkpoints().folder);
  comm().on_root([&] { folder_->begin(); });
  return true;
}

Observer Job::observer() {
  Observer observer;
  observer.should_stop = [this] { return stop_was_signalled() || clock_.seconds() >= time_limit_; };
  if (!comm().is_root()) return observer;
  observer.on_start = [this](std::int64_t done, const std::vector<std::string>& faults) {
    metrics_.emplace(metrics_path(shared_.out), done);
    progress_->start(done, faults);
  };
  observer.on_step = [this](std::int64_t done, std::int64_t all) { progress_->step(done, all); };
  observer.on_report = [this](const Metrics& row) {
    metrics_->append(row);
    progress_->report(row);
  };
  observer.on_checkpoint = [this] { metrics_->sync(); };
  return observer;
}

CheckpointOptions Job::checkpoints() const {
  return {checkpoints_path(shared_.out), shared_.checkpoint_every};
}

// The library's advice knows nothing of a run's folder.
void Job::end_with(const Error& error) const {
  std::string message = error.what();
  if (error.status() == Status::stopped) message += "; the same command resumes";
  if (error.status() == Status::diverged) {
    if (message.contains("; try ")) message += ", with --overwrite";
    if (folder_) folder_->note_divergence(message);
  }
  throw Error(error.status(), message);
}

void Job::finish(Metrics summary, const std::function<void(hdf5::Writer&)>& write_result,
                 std::span<const double> own, hdf5::Dimensions shape) {
  const Stopwatch clock;
  std::optional<hdf5::Writer> file;
  const hdf5::Array* agents = nullptr;
  std::vector<double> row;
  comm().on_root([&] {
    write_result(file.emplace(result_path(shared_.out)));
    if (!shared_.save_agents) return;
    shape.insert(shape.begin(), comm().size());
    agents = &file->create("agents", stored_type(*agent_), shape);
    row.resize(own.size());
  });
  for (int rank = 0; shared_.save_agents && rank < comm().size(); ++rank) {
    comm().send_to_root(rank, own, row);
    comm().on_root(
        [&] { agents->write({static_cast<std::size_t>(rank), 1}, H5T_NATIVE_DOUBLE, row.data()); });
  }
  comm().on_root([&] {
    file->commit();
    metrics_->sync();
    for (auto& [name, value] : summary) {
      if (name == "io_seconds") std::get<double>(value) += reading_seconds_ + clock.seconds();
    }
    folder_->finish(summary);
    progress_->finish(summary, shared_.out);
  });
  remove_checkpoints(comm(), checkpoints().folder);
}

}  // namespace dunlin::app
