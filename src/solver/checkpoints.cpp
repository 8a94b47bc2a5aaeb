#include "solver/checkpoints.hpp"

#include "base/choice.hpp"
#include "io/seal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dunlin {
namespace {

namespace fs = std::filesystem;

/// The folders named step-N, by N. Other nodes may be removing them meanwhile.
std::vector<std::pair<std::int64_t, Path>> step_folders(const Path& folder) {
  constexpr std::string_view prefix = "step-";
  std::vector<std::pair<std::int64_t, Path>> found;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix)) continue;
    const auto step = parse_number<std::int64_t>(name.substr(prefix.size()));
    if (step > 0) found.emplace_back(*step, entry.path());
  }
  return found;
}

void remove_step_folders(const Path& folder, const std::function<bool(std::int64_t)>& unwanted) {
  std::error_code ignored;
  for (const auto& [step, path] : step_folders(folder)) {
    if (unwanted(step)) fs::remove_all(path, ignored);
  }
}

}  // namespace

Checkpoints::Checkpoints(const Communicator& comm, Path folder, Identity identity)
    : comm_(comm),
      folder_(std::move(folder)),
      identity_(std::move(identity)),
      tidies_(comm.on_this_node().is_root()) {
  identity_.insert(identity_.begin(), fmt::format("agents = {}", comm.size()));
  comm_.together([&] { make_writable_folder(folder_); });
}

std::int64_t Checkpoints::restore(const State& state, std::vector<std::string>& faults) {
  std::vector<std::pair<std::int64_t, Path>> stored;
  comm_.together([&] {
    require_readable(folder_);
    stored = step_folders(folder_);
  });
  for (double below = HUGE_VAL;; below = static_cast<double>(last_)) {
    std::int64_t latest = 0;
    for (const auto& [step, path] : stored) {
      if (static_cast<double>(step) < below) latest = std::max(latest, step);
    }
    last_ = static_cast<std::int64_t>(comm_.max(static_cast<double>(latest)));
    const std::string fault = last_ > 0 ? fault_of(last_) : "";
    if (fault.empty()) break;
    // A kill leaves only the last checkpoint incomplete.
    if (!faults.empty() && fault.starts_with("incomplete")) {
      fail(
          "the checkpoint of step {} is {}; see that all nodes reach it, or remove {} to begin "
          "again",
          last_, fault, folder_.string());
    }
    faults.push_back(fmt::format("The checkpoint of step {} is {}.", last_, fault));
  }
  if (last_ > 0) comm_.together([&] { read_state(own_part(last_), state); });
  // Parts that a dead job left must never join this one's to make a checkpoint.
  remove_steps([&](std::int64_t step) { return step > last_; });
  return last_;
}

void Checkpoints::save(std::int64_t step, const State& state) {
  const std::int64_t before = std::exchange(last_, step);
  try {
    comm_.together([&] {
      std::error_code error;
      fs::create_directories(step_folder(step), error);
      if (error) cannot_write(step_folder(step), error.message());
      write_state(own_part(step), identity_, state);
      if (tidies_) sync_to_disk(folder_);
    });
  } catch (const Error&) {
    remove_steps([&](std::int64_t other) { return other == step; });
    throw;
  }
  remove_steps([&](std::int64_t other) { return other < before; });
}

Path Checkpoints::step_folder(std::int64_t step) const {
  return folder_ / fmt::format("step-{}", step);
}

Path Checkpoints::own_part(std::int64_t step) const {
  return step_folder(step) / fmt::format("agent-{}.h5", comm_.rank());
}

std::string Checkpoints::fault_of(std::int64_t step) const {
  const Path part = own_part(step);
  std::string fault;
  comm_.together([&] {
    if (!fs::exists(part)) {
      fault = fmt::format("incomplete: {} is missing", part.string());
    } else if (!is_sealed(part)) {
      fault = fmt::format("damaged: {} is truncated or corrupted", part.string());
    } else {
      require_identity(part, identity_);
    }
  });
  const auto first = static_cast<int>(comm_.min(fault.empty() ? comm_.size() : comm_.rank()));
  return first == comm_.size() ? "" : comm_.broadcast(fault, first);
}

void Checkpoints::remove_steps(const std::function<bool(std::int64_t)>& unwanted) const {
  comm_.together([&] {
    if (tidies_) remove_step_folders(folder_, unwanted);
  });
}

void check_checkpoint_options(const CheckpointOptions& options) {
  if (options.every && *options.every < 1) refuse("--checkpoint-every must be at least 1");
}

void remove_checkpoints(const Communicator& comm, const Path& folder) {
  const bool tidies = comm.on_this_node().is_root();
  comm.together([&] {
    if (!tidies) return;
    remove_step_folders(folder, [](std::int64_t /*step*/) { return true; });
    std::error_code ignored;
    if (!fs::is_symlink(folder, ignored)) fs::remove(folder, ignored);
  });
}

}  // namespace dunlin
