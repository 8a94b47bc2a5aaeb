#include "capi/boundary.hpp"

#include "api/arguments.hpp"

#include <array>

namespace dunlin::capi {
namespace {

// Of a fixed size, so that it can say that memory has run out.
thread_local std::array<char, 2048> last_error{};

}  // namespace

int record_error() noexcept {
  const auto keep = [](std::string_view message) {
    last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
  };
  try {
    const Error error = current_error();
    keep(error.what());
    return static_cast<int>(error.status());
  } catch (...) {
    keep("out of memory");
    return DUNLIN_FAILED;
  }
}

void read_options(const Communicator& comm, const char* function, const char* line,
                  const Options& options) {
  comm.together([&] { apply_line(function, line != nullptr ? line : "", options); });
}

void check_code(int code, std::string_view callback, const Agent& agent) {
  if (code != 0) fail("the {} returned {} on rank {}", callback, code, agent.comm().rank());
}

MethodFactory method_with_phi(const Agent& agent, dunlin_phi* phi, void* user, double momentum) {
  if (phi == nullptr) return {};
  const ChunkMap map = [&agent, phi, user](std::span<double> y) {
    check_code(phi(y.data(), y.size(), user), "phi", agent);
  };
  return dsgd_momentum([map](const Vector& y) { return mapped(y, map); }, momentum);
}

double CallbackObjective::subgradient(const Vector& x, Step k, Vector& g) {
  std::fill_n(g.data<char>(), g.size() * element_size(g.device().precision()), 0);
  double value = 0;
  check_code(required(function_, "subgradient")(x.data(), g.data(), &value, k.index, user_),
             "subgradient", agent_);
  return value;
}

}  // namespace dunlin::capi

const char* dunlin_last_error() { return dunlin::capi::last_error.data(); }
