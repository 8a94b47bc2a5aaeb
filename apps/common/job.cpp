#include "common/job.hpp"

#include "base/fail.hpp"
#include "data/statistics.hpp"

namespace dunlin::app {
namespace {

Settings read_config(const std::string& path) {
  const Communicator comm(MPI_COMM_WORLD);
  std::string text;
  comm.together([&] {
    if (!comm.is_root()) return;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored) &&
        std::filesystem::file_size(path) > 1 << 20) {
      refuse("{} is too large for a config file", path);
    }
    text = read_file(path);
  });
  return parse_toml(comm.broadcast(text), path).options;
}

}  // namespace

Job::Job(std::string solver, const Options& own)
    : solver_(std::move(solver)), out_("runs/" + solver_) {
  options_ = {option("data", "PATH", "an HDF5 file, or a folder of shard-*.h5", source_.path),
              option("x", "NAME", "the dataset that holds the samples", source_.x)};
  if (solver_ == "train")
    options_.push_back(option("y", "NAME", "the dataset of labels or targets", source_.y));
  options_.insert(options_.end(), own.begin(), own.end());
  AgentOptions& agent = agent_options_;
  options_.insert(
      options_.end(),
      {option("topology", "GRAPH",
              "ring, path, star, complete, grid, torus, hypercube or erdos-renyi:P",
              agent.topology),
       option("weights", "RULE", "the mixing weights", agent.weights),
       option("precision", "TYPE", "f32, f64, or bf16 for products in bf16", agent.precision),
       option("device", "NAME", "what to compute on", agent.device),
       with_word(option("threads", "N", "per rank; auto takes the cores that it has to itself",
                        agent.threads),
                 "auto", agent.threads, 0),
       option("seed", "N", "decides everything that is random", agent.seed),
       option("out", "DIR", "the run's folder", out_),
       flag("overwrite", "replace whatever run the folder holds", overwrite_),
       flag("save-agents", "also store each agent's own iterate", save_agents_),
       option("config", "FILE", "read options from a TOML file; those given here win", config_),
       option("progress", "STYLE", "auto, bar, lines or none", progress_style_)});
}

void Job::parse(const Arguments& arguments, const std::function<void()>& apply_preset) {
  const Settings typed = read_arguments(arguments, options_);
  const std::string config = typed.contains("config") ? to_text(typed.at("config")) : "";
  const Settings stored = config.empty() ? Settings{} : read_config(config);
  apply(options_, stored, config);
  apply(options_, typed, "the command line");
  if (apply_preset) {
    apply_preset();
    if (!typed.contains("preset")) apply(options_, stored, config);
    apply(options_, typed, "the command line");
  }
  require(source_.path, "--data");
  require(source_.x, "--x");
  require(source_.y, "--y");
  require(out_, "--out");
  agent_.emplace(MPI_COMM_WORLD, agent_options_);
  on_root([&] { progress_.emplace(progress_style_); });
}

Samples Job::load(const std::string& role, const std::string& path, bool with_targets) {
  const Communicator& comm = agent_->comm();
  Samples samples = load_samples(comm, {path, source_.x, with_targets ? source_.y : ""});
  inputs_.emplace_back(path);
  const double own = checksum(samples);
  const Samples all{samples.shape, comm.concatenate({&own, 1})};
  checksums_[role] =
      fmt::format("samples of {} with checksum {:08x}", to_string(all.shape), checksum(all));
  return samples;
}

bool Job::begin() {
  on_root([&] {
    Config config{current_settings(options_), checksums_};
    for (const char* name : {"overwrite", "config", "progress", "preset"})
      config.options.erase(name);
    for (const char* name : {"data", "test", "out"}) {
      const auto path = config.options.find(name);
      if (path == config.options.end()) continue;
      path->second = std::filesystem::absolute(to_text(path->second)).string();
    }
    config.options["threads"] = std::int64_t{agent_->options().threads};
    config.run.insert({{"solver", solver_}, {"agents", std::int64_t{agent_->comm().size()}}});
    // Data may move: its checksum stands for it.
    folder_.emplace(out_, config, std::set<std::string>{"data", "test", "out", "threads", "device"},
                    overwrite_, inputs_);
    if (folder_->finished())
      progress_->say(fmt::format("This run has already finished in {}.", out_));
  });
  return !agent_->comm().any(folder_ && folder_->finished());
}

Observer Job::observer() {
  if (!agent_->comm().is_root()) return {};
  return {[this](std::int64_t done, std::int64_t total) { progress_->step(done, total); },
          [this](const Metrics& metrics) {
            folder_->record(metrics);
            progress_->report(metrics);
          }};
}

void Job::finish(const Metrics& summary, const std::function<void(hdf5::Writer&)>& write_result,
                 std::span<const double> own, hdf5::Dimensions shape) {
  const Communicator& comm = agent_->comm();
  std::optional<hdf5::Writer> file;
  const hdf5::Array* agents = nullptr;
  std::vector<double> row;
  on_root([&] {
    write_result(file.emplace(folder_->result_path()));
    if (!save_agents_) return;
    shape.insert(shape.begin(), comm.size());
    agents = &file->create("agents", stored_type(), shape);
    row.resize(own.size());
  });
  for (int rank = 0; save_agents_ && rank < comm.size(); ++rank) {
    comm.send_to_root(rank, own, row);
    on_root([&] {
      agents->write({static_cast<std::size_t>(rank), 1}, H5T_NATIVE_DOUBLE, row.data());
    });
  }
  on_root([&] {
    file->commit();
    folder_->finish(summary);
    if (find_metric(summary, "converged") == 0)
      progress_->say("The atoms were still moving at the last iteration.");
    progress_->say(fmt::format("The results are in {}.", out_));
  });
}

hid_t Job::stored_type() {
  return agent_->device().precision() == Precision::f64 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
}

void Job::on_root(const std::function<void()>& work) const {
  agent_->comm().together([&] {
    if (agent_->comm().is_root()) work();
  });
}

}  // namespace dunlin::app
