#include <dunlin/api/minimization.hpp>

#include "api/option_tables.hpp"
#include "capi/solver_handle.hpp"

using namespace dunlin;
using namespace dunlin::capi;

namespace {

/// `sides` is the value of --shape, if that was given.
Samples copy_samples(int type, const void* data, std::size_t count, std::size_t features,
                     const std::vector<std::size_t>& sides = {}) {
  const ConstBuffer values = buffer_of(type, data, count * features);
  if (values.size > 0 && values.data == nullptr)
    refuse("the samples must be an array of floats or doubles");
  Samples samples{.shape = {1, 1, features}, .values = {}};
  if (sides.size() == 3) samples.shape = {sides[0], sides[1], sides[2]};
  if (!sides.empty() && (sides.size() != 3 || samples.shape.size() != features))
    refuse("--shape needs a height, a width and channels that make {} features", features);
  with_element_type(values.precision, [&]<class T>(T) {
    const auto* first = static_cast<const T*>(values.data);
    samples.values = std::vector<T>(first, first + values.size);
  });
  return samples;
}

/// What every kind of solve does around the C++ call.
class Solve {
 public:
  /// Collective. Forgets the last result, and reads the line into `own` and the checkpoints.
  Solve(dunlin_solver* solver, const char* function, const char* line, const Options& own)
      : solver_(required(solver, "solver")) {
    solver_.forget_result();
    read(function, line, own);
  }

  /// Collective.
  void read(const char* function, const char* line, const Options& own) {
    read_options(agent().comm(), function, line,
                 joined({own,
                         {option("checkpoints", "DIR", "", checkpoints_.folder),
                          option("checkpoint-every", "N", "", checkpoints_.every)}}));
  }

  Agent& agent() const { return *solver_.agent; }
  const CheckpointOptions& checkpoints() const { return checkpoints_; }

  MethodFactory own_method(double momentum) const {
    return method_with_phi(agent(), solver_.phi, solver_.phi_user, momentum);
  }

  Observer observer() {
    return {.on_step =
                [this](std::int64_t done, std::int64_t /*total*/) {
                  done_ = done;
                  tell(solver_.on_step);
                },
            .on_report =
                [this](const Metrics& row) {
                  solver_.figures = row;
                  tell(solver_.on_report);
                },
            .should_stop = [this] { return stops_; }};
  }

 private:
  void tell(dunlin_observer* function) {
    const int code = function != nullptr ? function(&solver_, done_, solver_.observer_user) : 0;
    if (code != DUNLIN_STOPPED) return check_code(code, "observer", agent());
    stops_ = true;
  }

  dunlin_solver& solver_;
  CheckpointOptions checkpoints_;
  std::int64_t done_ = 0;
  bool stops_ = false;
};

}  // namespace

int dunlin_minimize(dunlin_solver* solver, const char* options, int type, void* x, size_t size,
                    dunlin_subgradient* subgradient, void* user) {
  return status_of([&] {
    MinimizeOptions chosen;
    Solve solve(solver, "minimize", options, minimize_options(chosen));
    chosen.own_method = solve.own_method(chosen.momentum);
    CallbackObjective objective(solve.agent(), subgradient, user);
    solver->figures = minimize(solve.agent(), buffer_of(type, x, size), objective, chosen,
                               solve.observer(), solve.checkpoints());
  });
}

int dunlin_train(dunlin_solver* solver, const char* options, int type, const void* samples,
                 const double* targets, size_t count, size_t features) {
  return status_of([&] {
    TrainOptions chosen;
    std::vector<std::size_t> sides;
    std::string preset;
    const Options own =
        joined({train_options(chosen), {preset_option(preset), option("shape", "N", "", sides)}});
    Solve solve(solver, "train", options, own);
    solve.agent().comm().together([&] { apply_preset(preset, chosen); });
    solve.read("train", options, own);
    chosen.own_method = solve.own_method(chosen.momentum);
    chosen.own_loss = solver->loss;
    Samples data;
    solve.agent().comm().together([&] {
      data = copy_samples(type, samples, count, features, sides);
      if (targets == nullptr && count > 0) refuse("each of the {} samples needs one target", count);
      data.targets.assign(targets, targets + count);
    });
    Training training(solve.agent(), chosen, std::move(data));
    solver->model = {chosen, std::move(training).run(solve.observer(), solve.checkpoints()), {}};
    solver->figures = solver->model->result.summary;
  });
}

int dunlin_solver_load(dunlin_solver* solver, const char* folder) {
  return status_of([&] {
    required(solver, "solver").forget_result();
    solver->model = load_run(&required(folder, "folder"));
  });
}

int dunlin_predict(dunlin_solver* solver, int type, const void* samples, size_t count,
                   size_t features, double* predictions) {
  return status_of([&] {
    const auto& model = required(solver, "solver").model;
    if (!model) refuse("the solver has not trained or loaded a model");
    if (count == 0) return;
    if (predictions == nullptr)
      refuse("each of the {} samples needs room for one prediction", count);
    auto& predictor = solver->predictor;
    if (!predictor)
      predictor = std::make_unique<Predictor>(*solver->agent, model->options, model->result);
    std::ranges::copy((*predictor)(copy_samples(type, samples, count, features)).values,
                      predictions);
  });
}

int dunlin_learn(dunlin_solver* solver, const char* options, int type, const void* samples,
                 size_t count, size_t features) {
  return status_of([&] {
    LearnOptions chosen;
    Solve solve(solver, "learn", options, learn_options(chosen));
    Samples data;
    solve.agent().comm().together([&] { data = copy_samples(type, samples, count, features); });
    solver->dictionary =
        Learning(solve.agent(), chosen, std::move(data)).run(solve.observer(), solve.checkpoints());
    solver->figures = solver->dictionary->summary;
  });
}
