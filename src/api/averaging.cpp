#include <dunlin/api/averaging.hpp>

#include "api/option_tables.hpp"
#include "api/own_loop.hpp"
#include "base/fail.hpp"
#include "gossip/consensus.hpp"

namespace dunlin {

// Where only W's columns sum to 1, each agent ends with a multiple of the mean, and mixing ones
// tells which.
void average(Agent& agent, Buffer x) {
  Vector z = agreed_view(agent, x);
  Gossip gossip = averaging(agent.gossip());
  std::optional<Vector> multiple;
  std::optional<Channel> channel;
  std::optional<Channel> multiple_channel;
  agent.comm().together([&] {
    channel.emplace(gossip, z, Stochastic::columns);
    if (gossip.schedule().kind() != Stochastic::columns) return;
    multiple.emplace(z.device(), 1).write(std::array{1.0});
    multiple_channel.emplace(gossip, *multiple, Stochastic::columns);
  });
  if (multiple) *multiple = multiple_channel->mix(*multiple, 0);
  const Expression mixed = channel->mix(z, 0);
  agent.comm().together([&] { z = (multiple ? 1 / multiple->to_host()[0] : 1.0) * mixed; });
}

class Averager::Run {
 public:
  Run(Agent& agent, const GossipOptions& options) : gossip_(agent.gossip(), options), loop_(agent) {
    if (gossip_.schedule().kind() != Stochastic::columns) return;
    refuse(
        "mixing does not lead to the mean on this graph, whose weights' rows do not sum to 1; use "
        "average");
  }

  void mix(Buffer x) {
    if (loop_.done() == 0) loop_.begin(x, [&] { channel_.emplace(gossip_, loop_.x()); });
    loop_.step(x, [this] { loop_.x() = channel_->mix(loop_.x(), loop_.done()); });
  }

  void finish() { loop_.finish(); }

 private:
  Gossip gossip_;
  OwnLoop loop_;
  std::optional<Channel> channel_;
};

Averager::Averager(Agent& agent, GossipOptions options) {
  require_same(agent.comm(), gossip_options(options));
  run_ = std::make_unique<Run>(agent, options);
}

Averager::~Averager() = default;

void Averager::mix(Buffer x) { run_->mix(x); }
void Averager::finish() { run_->finish(); }

}  // namespace dunlin
