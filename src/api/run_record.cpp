#include "api/run_record.hpp"

#include "solver/checkpoints.hpp"

namespace dunlin {
namespace {

template <class First, class... Arguments>
void call_first(std::function<void(Arguments...)>& callback, First first) {
  callback = [first, second = std::move(callback)](Arguments... arguments) {
    first(arguments...);
    if (second) second(arguments...);
  };
}

}  // namespace

RunRecord::RunRecord(const Communicator& comm, Path folder, const std::function<Claim()>& claim)
    : comm_(comm), path_(std::move(folder)) {
  comm_.on_root([&] { folder_.emplace(path_, claim()); });
  finished_ = comm_.any(folder_ && folder_->holds() == RunFolder::Holds::finished_run);
}

void RunRecord::begin(bool resumes) {
  if (!resumes || comm_.any(folder_ && folder_->holds() == RunFolder::Holds::other_run)) {
    remove_checkpoints(comm_, checkpoints_path(path_));
  }
  comm_.on_root([&] { folder_->begin(); });
}

Observer RunRecord::recording(Observer observer) {
  if (!comm_.is_root()) return observer;
  call_first(observer.on_start, [this](std::int64_t done, const auto& /*faults*/) {
    metrics_.emplace(metrics_path(path_), done);
  });
  call_first(observer.on_report, [this](const Metrics& row) { metrics_->append(row); });
  call_first(observer.on_checkpoint, [this] { metrics_->sync(); });
  return observer;
}

void RunRecord::note(const Error& error) const {
  if (folder_ && error.status() == Status::diverged) folder_->note_divergence(error.what());
}

void RunRecord::finish(const Metrics& summary) {
  comm_.on_root([&] {
    metrics_->sync();
    folder_->finish(summary);
  });
  remove_checkpoints(comm_, checkpoints_path(path_));
}

}  // namespace dunlin
