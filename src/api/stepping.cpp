#include <dunlin/api/stepping.hpp>

#include "api/method_choice.hpp"
#include "api/option_tables.hpp"
#include "api/own_loop.hpp"
#include "solver/solver.hpp"

namespace dunlin {
namespace {

class GivenSubgradient final : public Objective {
 public:
  GivenSubgradient(const OwnLoop& loop, ConstBuffer g) : loop_(loop), g_(g) {}

  // Methods overwrite their g, so it cannot be the user's.
  double subgradient(const Vector& x, Step /*k*/, Vector& g) override {
    loop_.require_fit(g_, "g");
    const Vector given = Vector::view(x.device(), const_cast<void*>(g_.data), g_.size);
    g = given;
    return 0;
  }

 private:
  const OwnLoop& loop_;
  ConstBuffer g_;
};

}  // namespace

/// The method's objective is this, which passes on to that of the present step.
class Stepper::Run final : Objective {
 public:
  Run(Agent& agent, const StepOptions& options)
      : comm_(agent.comm()),
        method_name_(options.own_method ? "" : options.method),
        factory_(method_of(options)),
        gossip_(agent.gossip(), options.gossip),
        loop_(agent) {}

  double step(Buffer x, Objective& objective, double size) {
    if (loop_.done() == 0) begin(x, size);
    objective_ = &objective;
    value_ = NAN;
    step_ = {loop_.done(), step_.size, step_.size};
    loop_.watch([&] {
      require_size(size);
      step_.size = size;
    });
    loop_.step(
        x, [this] { step_in_place(*method_, gossip_, loop_.x(), step_); }, [this] { inspect(); });
    return value_;
  }

  OwnLoop& loop() { return loop_; }

 private:
  void begin(Buffer x, double first_size) {
    loop_.begin(x, [&] {
      require_size(first_size);
      step_.size = first_size;
      method_ = factory_({loop_.x(), *this, gossip_}, first_size);
    });
    require_common_start(comm_, loop_.x(), method_name_);
  }

  /// A schedule may fall to 0, but the first size sets a momentum's scale.
  void require_size(double size) const {
    if (std::isfinite(size) && (size > 0 || (size == 0 && loop_.done() > 0))) return;
    refuse("the size of step {} must be a positive number, not {} on rank {}", loop_.done() + 1,
           size, comm_.rank());
  }

  double subgradient(const Vector& x, Step k, Vector& g) override {
    if (!loop_.failed())
      loop_.watch([&] { value_ = finite_subgradient(*objective_, x, k, g, comm_.rank()); });
    // A failure of the first step is thrown at once, and need not spoil x.
    if (loop_.failed()) g = (loop_.done() == 0 ? 0 : NAN) * x;
    return value_;
  }

  void inspect() {
    if (step_.index % steps_between_inspections != 0 || std::isfinite(norm(loop_.x()))) return;
    throw Error(Status::diverged,
                fmt::format("diverged by step {} on agent {}: x is no longer finite",
                            step_.index + 1, comm_.rank()));
  }

  const Communicator& comm_;
  std::string method_name_;
  MethodFactory factory_;
  Gossip gossip_;
  OwnLoop loop_;
  std::unique_ptr<Method> method_;
  Objective* objective_ = nullptr;
  Step step_;
  double value_ = 0;
};

Stepper::Stepper(Agent& agent, StepOptions options) {
  require_same(agent.comm(), step_options(options), {{"own method", bool(options.own_method)}});
  run_ = std::make_unique<Run>(agent, options);
}

Stepper::~Stepper() = default;

void Stepper::step(Buffer x, ConstBuffer g, double step_size) {
  GivenSubgradient given(run_->loop(), g);
  run_->step(x, given, step_size);
}

double Stepper::step(Buffer x, Objective& objective, double step_size) {
  return run_->step(x, objective, step_size);
}

void Stepper::advance() { run_->loop().advance(); }
void Stepper::finish() { run_->loop().finish(); }

}  // namespace dunlin
