#include "base/choice.hpp"
#include "gossip/mixer.hpp"
#include "gossip/transfer.hpp"

#include <cmath>
#include <numeric>

namespace dunlin {
namespace {

std::optional<Codec::Kind> codec_kind(std::string_view compress) {
  using enum Codec::Kind;
  return choose<std::optional<Codec::Kind>>(
      "compress", compress,
      {{"none", {}}, {"bf16", bf16}, {"sign", sign}, {"top-k:FRACTION", top_k}});
}

double kept_fraction(std::string_view compress) {
  const double fraction = argument_of("compress", compress);
  if (fraction > 0 && fraction <= 1) return fraction;
  refuse("--compress top-k:FRACTION needs 0 < FRACTION <= 1, not {}", fraction);
}

Codec codec_for(std::string_view compress, std::size_t size) {
  const Codec::Kind kind = *codec_kind(compress);
  if (kind != Codec::Kind::top_k) return {kind};
  const double kept = std::round(kept_fraction(compress) * static_cast<double>(size));
  return {kind, std::max<std::size_t>(static_cast<std::size_t>(kept), 1)};
}

/// CHOCO gossip (Koloskova, Stich and Jaggi, 2019). The neighbours know a public copy ẑ, and what a
/// message leaves out is still in z − ẑ the next time:
///
///   q = Q(z − ẑ);  ẑ ← ẑ + q;  z + γ(Wẑ − ẑ) stands for Wz
///
/// Wẑ − ẑ is kept as one running sum, in place of a copy for each neighbour.
class CompressingMixer final : public Mixer {
 public:
  CompressingMixer(Links& links, Traffic& traffic, const Vector& like, const GossipOptions& options)
      : round_(links.round(0)),
        codec_(codec_for(options.compress, like.size())),
        gamma_(*options.consensus_step),
        public_(zeros_like(like)),
        sent_(codec_.words(like.size())),
        received_(sent_.size() * links.most_sources()),
        transfer_(links, traffic, like.device()) {}

  void start(const Vector& z, std::int64_t /*round*/) override {
    residual_ = z - public_;
    z.device().encode(codec_, residual_, sent_);
    transfer_.start(*round_, sent_.data(), received_.data(), sent_.size());
  }

  Expression finish(const Vector& z) override {
    const std::vector<double>& weights = round_->neighbourhood.weights;
    Device& device = z.device();
    device.add_decoded(codec_, sent_, 1, public_);
    device.add_decoded(codec_, sent_, -std::reduce(weights.begin(), weights.end()), pull_);
    transfer_.wait();
    for (std::size_t j = 0; j < weights.size(); ++j) {
      device.add_decoded(codec_, std::span(received_).subspan(j * sent_.size(), sent_.size()),
                         weights[j], pull_);
    }
    return z + gamma_ * pull_;
  }

  State state() override { return {{"public_copy", &public_}, {"pull", &pull_}}; }

 private:
  std::shared_ptr<const Round> round_;
  Codec codec_;
  double gamma_;
  Vector public_;
  Vector pull_ = zeros_like(public_);
  Vector residual_ = zeros_like(public_);
  std::vector<std::uint32_t> sent_;
  std::vector<std::uint32_t> received_;
  Transfer transfer_;
};

}  // namespace

std::optional<double> default_consensus_step(std::string_view compress) {
  const auto kind = codec_kind(compress);
  if (!kind) return std::nullopt;
  if (kind == Codec::Kind::top_k) return std::min(1.0, 2 * kept_fraction(compress));
  return kind == Codec::Kind::sign ? 0.3 : 1;
}

std::unique_ptr<Mixer> make_compressing_mixer(Links& links, Traffic& traffic, const Vector& like,
                                              const GossipOptions& options) {
  return std::make_unique<CompressingMixer>(links, traffic, like, options);
}

}  // namespace dunlin
