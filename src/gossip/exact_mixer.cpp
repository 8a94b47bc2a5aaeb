#include "gossip/mixer.hpp"
#include "gossip/transfer.hpp"

#include <algorithm>

namespace dunlin {
namespace {

/// The elements whose copies an agent takes in at once. A high degree would need too much memory
/// for whole copies, so then a vector goes in legs, the same on all agents.
std::size_t leg_size(std::size_t size, std::size_t most_sources) {
  constexpr std::size_t whole_copies = 4;
  constexpr std::size_t least_room = 1 << 22;
  constexpr std::size_t most_room = 1 << 29;
  const std::size_t room = std::clamp(whole_copies * size, least_room, most_room);
  return std::min(size, room / std::max<std::size_t>(most_sources, 1));
}

class ExactMixer final : public Mixer {
 public:
  ExactMixer(Links& links, Traffic& traffic, const Vector& like)
      : links_(links),
        leg_(leg_size(like.size(), links.most_sources_anywhere())),
        copies_(like.device(), leg_ * links.most_sources()),
        mixed_(like.device(), leg_ < like.size() ? like.size() : 0),
        transfer_(links, traffic, like.device(), leg_ + copies_.size()) {}

  void start(const Vector& z, std::int64_t round) override {
    round_ = links_.round(round);
    transfer_.start(*round_, z.part({0, leg_}), copies_);
  }

  Expression finish(const Vector& z) override {
    if (leg_ == z.size()) return receive(z);
    for (std::size_t first = 0; first < z.size(); first += leg_) {
      const Range leg = Range{0, z.size()}.piece(first, leg_);
      const Vector own = z.part(leg);
      if (first > 0) transfer_.start(*round_, own, copies_);
      mixed_.part(leg) = receive(own);
    }
    return mixed_;
  }

 private:
  Expression receive(const Vector& z) {
    transfer_.wait();
    const Neighbourhood& row = round_->neighbourhood;
    return Expression(
        {.kind = Term::Kind::mixed, .z = &z, .inbox = {&copies_, row.weights, row.row_sum}});
  }

  Links& links_;
  std::size_t leg_;
  Vector copies_;
  Vector mixed_;
  std::shared_ptr<const Round> round_;
  Transfer transfer_;
};

}  // namespace

std::unique_ptr<Mixer> make_exact_mixer(Links& links, Traffic& traffic, const Vector& like) {
  return std::make_unique<ExactMixer>(links, traffic, like);
}

}  // namespace dunlin
