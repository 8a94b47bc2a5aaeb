#include <dunlin/gossip/gossip.hpp>

#include "base/choice.hpp"
#include "base/resources.hpp"
#include "comm/check.hpp"
#include "gossip/links.hpp"
#include "gossip/mixer.hpp"
#include "graph/convergence.hpp"

#include <cmath>
#include <thread>
#include <utility>

namespace dunlin {
namespace {

GossipOptions settled(GossipOptions options, const MixingSchedule& schedule) {
  require_range("rounds", options.rounds, 1, 1'000'000'000);
  require_range("local-steps", options.local_steps, 1, 1'000'000'000);
  const std::optional<double> gamma = default_consensus_step(options.compress);
  if (!gamma && options.consensus_step) refuse("--consensus-step needs --compress");
  if (!options.consensus_step) options.consensus_step = gamma;
  if (gamma) require_range("consensus-step", *options.consensus_step, 1e-9, 1);
  if (gamma && options.chebyshev)
    refuse("give --compress or --chebyshev, not both: the recurrence needs exact rounds");
  if ((gamma || options.chebyshev) && !schedule.fixed_and_symmetric()) {
    refuse(
        "--{} needs a fixed, undirected graph with symmetric weights; leave it out, or choose such "
        "a --topology",
        gamma ? "compress" : "chebyshev");
  }
  return options;
}

}  // namespace

Gossip::Gossip(const Communicator& comm, MixingSchedule schedule)
    : links_(std::make_shared<Links>(comm, std::move(schedule))) {}

Gossip::Gossip(const Gossip& other, GossipOptions options)
    : links_(other.links_),
      options_(settled(std::move(options), schedule())),
      rho_(options_.chebyshev ? links_->rho() : 0) {}

const MixingSchedule& Gossip::schedule() const { return links_->schedule(); }

double Gossip::rho() const { return links_->rho(); }

std::int64_t Gossip::rounds_to_leave(double share, bool chebyshev) const {
  if (schedule().fixed_and_symmetric()) {
    return (chebyshev ? chebyshev_rounds_to_leave : plain_rounds_to_leave)(share, links_->rho());
  }
  const Communicator& comm = links_->comm();
  std::int64_t rounds = 0;
  comm.on_root([&] { rounds = dunlin::rounds_to_leave(share, schedule()); });
  return static_cast<std::int64_t>(comm.max(static_cast<double>(rounds)));
}

// The blocking collective is the tuned one. It is counted as a ring's, which sends the least.
void Gossip::all_reduce(Vector& z) {
  const Communicator& comm = links_->comm();
  const std::size_t bytes = element_size(z.device().precision());
  if (comm.size() == 1) return;
  void* copy = staged(z);
  const Stopwatch clock;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, copy != nullptr ? copy : z.data(), mpi_count(z.size()),
                          bytes == sizeof(double) ? MPI_DOUBLE : MPI_FLOAT, MPI_SUM,
                          comm.handle()));
  traffic_.wait_seconds += clock.seconds();
  traffic_.bytes_sent +=
      static_cast<std::int64_t>(2 * z.size() * bytes * (comm.size() - 1) / comm.size());
  if (copy != nullptr) {
    staging_->upload(staging_->data(), z);
    staging_->join();
  }
  z = 1.0 / comm.size() * z;
}

// Null for a vector on the host. A rank that alone failed here would leave the others waiting.
void* Gossip::staged(const Vector& z) {
  Device& device = z.device();
  if (const decltype(staged_for_) wanted{&device, z.size()}; wanted != staged_for_) {
    staged_for_ = {};
    links_->comm().together(
        [&] { staging_ = device.make_staging(z.size() * element_size(device.precision())); });
    staged_for_ = wanted;
  }
  if (!staging_) return nullptr;
  staging_->download(z);
  while (!staging_->ready()) std::this_thread::yield();
  return staging_->data();
}

void Gossip::require_prompt_mixing(std::string_view instead) const {
  if (!options_.consensus_step || lower_case(options_.compress) == "bf16") return;
  refuse("this method diverges under --compress {}; use --compress bf16, or --method {}",
         options_.compress, instead);
}

void Gossip::make_up(std::int64_t step) {
  const auto first_round = first_round_of(step, options_);
  for (const auto& entry : mixers_) {
    const auto mixer = entry.lock();
    if (!mixer || !mixer->usage.owes(step)) continue;
    mixer->usage.note(step);
    if (!first_round) continue;
    Vector z(*mixer->usage.device, mixer->usage.size);
    z = NAN * z;
    for (std::int64_t t = 0; t < options_.rounds; ++t) {
      mixer->start(z, *first_round + t);
      mixer->finish(z);
    }
  }
}

State Gossip::state() {
  State all;
  int number = 0;
  for (const auto& entry : mixers_) {
    if (const auto mixer = entry.lock())
      add_state(all, fmt::format("channel_{}", number++), mixer->state());
  }
  return all;
}

}  // namespace dunlin
