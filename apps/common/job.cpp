#include "common/job.hpp"

#include "api/result_files.hpp"
#include "api/run_config.hpp"
#include "base/fail.hpp"
#include "common/option_sources.hpp"
#include "common/stopping.hpp"
#include "data/statistics.hpp"
#include "io/columns.hpp"
#include "solver/checkpoints.hpp"

namespace dunlin::app {

Job::Job(std::string solver, const Options& own)
    : solver_(std::move(solver)),
      shared_{.source = {}, .agent = {}, .out = "runs/" + solver_},
      options_(shared_.declare(solver_ == "train", own)) {
  claim_.defaults = recorded_settings(options_);
  claim_.former = former_options(solver_);
  claim_.free = free_options();
}

void Job::parse(const Arguments& arguments, const std::function<std::string()>& apply_preset) {
  given_ = gather_options(arguments, options_, apply_preset, claim_);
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
  if (record_.emplace(comm(), shared_.out, [this] { return claim(); }).has_finished()) {
    say(fmt::format("This run has already finished in {}.", shared_.out));
    return false;
  }
  record_->begin(/*resumes=*/true);
  return true;
}

Observer Job::observer() {
  Observer observer;
  observer.should_stop = [this] { return stop_was_signalled() || clock_.seconds() >= time_limit_; };
  if (comm().is_root()) {
    observer.on_start = std::bind_front(&Progress::start, &*progress_);
    observer.on_step = std::bind_front(&Progress::step, &*progress_);
    observer.on_report = std::bind_front(&Progress::report, &*progress_);
  }
  return record_->recording(std::move(observer));
}

CheckpointOptions Job::checkpoints() const {
  return {checkpoints_path(shared_.out), shared_.checkpoint_every};
}

// The library's advice knows nothing of a run's folder.
void Job::end_with(const Error& error) const {
  std::string message = error.what();
  if (error.status() == Status::stopped) message += "; the same command resumes";
  if (error.status() == Status::diverged) message += "; a changed run needs --overwrite";
  record_->note(Error(error.status(), message));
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
  comm().on_root([&] { file->commit(); });
  for (auto& [name, value] : summary) {
    if (name == "io_seconds") std::get<double>(value) += reading_seconds_ + clock.seconds();
  }
  record_->finish(summary);
  comm().on_root([&] { progress_->finish(summary, shared_.out); });
}

}  // namespace dunlin::app
