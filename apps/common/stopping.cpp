#include "common/stopping.hpp"

#include "base/choice.hpp"

#include <atomic>
#include <cmath>
#include <csignal>
#include <map>

namespace dunlin::app {
namespace {

std::atomic<bool> signalled = false;

double amount(std::string_view text) {
  const double value = parse_number<double>(text).value_or(NAN);
  return value >= 0 ? value : NAN;
}

/// With days in front the first number is hours; otherwise the last is seconds.
double clock_seconds(std::string_view text) {
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  const double days = has_days ? amount(text.substr(0, dash)) : 0;
  if (has_days) text.remove_prefix(dash + 1);
  double seconds = 0;
  int fields = 0;
  for (std::size_t first = 0; first <= text.size(); ++fields) {
    const std::size_t end = std::min(text.find(':', first), text.size());
    seconds = 60 * seconds + amount(text.substr(first, end - first));
    first = end + 1;
  }
  if (fields > 3) return NAN;
  return has_days ? 86'400 * days + seconds * std::pow(60, 3 - fields) : seconds;
}

double seconds_of(std::string_view text) {
  const std::map<std::string, double, std::less<>> units{
      {"", 1}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86'400}};
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const auto unit =
      units.find(text.substr(std::min(text.find_first_not_of(' ', end), text.size())));
  const double number = amount(text.substr(0, end));
  return unit != units.end() && !std::isnan(number) ? number * unit->second : clock_seconds(text);
}

}  // namespace

void listen_for_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { signalled = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
  action.sa_flags |= SA_RESETHAND;
  sigaction(SIGTERM, &action, nullptr);
}

void ignore_stop_signals() { std::signal(SIGTERM, SIG_IGN); }

bool stop_was_signalled() { return signalled; }

double parse_time_limit(std::string_view text) {
  const double seconds = seconds_of(lower_case(text));
  if (seconds > 0) return seconds;
  refuse("--time-limit needs a time such as 90 (seconds), 30m, 2h or 1:30:00, not '{}'", text);
}

}  // namespace dunlin::app
