#include "common/progress.hpp"

#include "base/choice.hpp"

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace dunlin::app {
namespace {

std::string output_of(int process) {
  std::error_code ignored;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/fd/1", process), ignored);
}

int parent_of(int process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  int parent = 0;
  for (std::string word; status >> word && parent == 0;) {
    if (word == "PPid:") status >> parent;
  }
  return parent;
}

/// Open MPI gives each rank a terminal of its own, even when mpirun writes to a file. So what
/// counts is the output of the nearest ancestor that does not share ours.
bool writes_to_terminal() {
  if (isatty(STDOUT_FILENO) == 0) return false;
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) return true;
  const std::string own = output_of(getpid());
  int launcher = getppid();
  while (launcher > 1 && output_of(launcher) == own) launcher = parent_of(launcher);
  const std::string output = output_of(launcher);
  return output.starts_with("/dev/pts/") || output.starts_with("/dev/tty");
}

std::string clock_time(double seconds) {
  const long long whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress(const std::string& style)
    : style_(choose<Style>("progress", style,
                           {{"auto", writes_to_terminal() ? Style::bar : Style::lines},
                            {"bar", Style::bar},
                            {"lines", Style::lines},
                            {"none", Style::none}})) {}

Progress::~Progress() { erase_bar(); }

void Progress::start(std::int64_t done, const std::vector<std::string>& faults) {
  first_step_ = done + 1;
  const std::string from =
      done > 0 ? fmt::format("the checkpoint of step {}", done) : "the beginning";
  for (const std::string& fault : faults) warn(fault);
  if (!faults.empty()) {
    warn(fmt::format("Falling back to {}.", from));
  } else if (done > 0) {
    say(fmt::format("Resuming from {}.", from));
  }
}

void Progress::step(std::int64_t done, std::int64_t total) {
  constexpr double redraw_after = 0.1;
  constexpr int width = 30;
  if (style_ != Style::bar) return;
  const double now = clock_.seconds();
  if (done == first_step_) first_step_at_ = now;
  if (done == first_step_ || (drawn_at_ >= 0 && now - drawn_at_ < redraw_after)) return;
  drawn_at_ = now;
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const double left = (now - first_step_at_) / static_cast<double>(done - first_step_) *
                      static_cast<double>(total - done);
  std::cout << fmt::format("\r[{:<{}}] {:3.0f}%  step {} of {}, {} left\033[K",
                           std::string(static_cast<int>(share * width), '#'), width, 100 * share,
                           done, total, clock_time(left))
            << std::flush;
}

void Progress::report(const Metrics& metrics) {
  std::string line;
  for (const auto& [name, value] : metrics) {
    if (name == "bytes_sent" || name == "step_size") continue;
    const auto* real = std::get_if<double>(&value);
    line +=
        fmt::format("{}{} {}", line.empty() ? "" : "  ", name,
                    real != nullptr ? fmt::format("{:.{}g}", *real, name == "epoch" ? 6 : 4)
                                    : std::visit([](auto v) { return fmt::to_string(v); }, value));
  }
  say(line);
}

void Progress::finish(const Metrics& summary, const std::string& folder) {
  const auto figure = [&](std::string_view name) { return *find_metric(summary, name); };
  say(fmt::format(
      "Seconds per agent: computing {:.3g}, waiting {:.3g}, scoring {:.3g}, I/O {:.3g}. Agent {} "
      "computed longest: {:.3g}.",
      figure("compute_seconds"), figure("wait_seconds"), figure("scoring_seconds"),
      figure("io_seconds"), figure("slowest_agent"), figure("slowest_agent_compute_seconds")));
  say(fmt::format("The results are in {}.", folder));
}

void Progress::say(const std::string& line) {
  erase_bar();
  if (style_ != Style::none) std::cout << line << '\n' << std::flush;
}

void Progress::warn(const std::string& line) {
  erase_bar();
  std::cerr << line + '\n';
}

void Progress::erase_bar() {
  if (drawn_at_ >= 0) std::cout << "\r\033[K" << std::flush;
  drawn_at_ = -1;
}

}  // namespace dunlin::app
