#include "capi/solver_handle.hpp"

using namespace dunlin;
using namespace dunlin::capi;

namespace {

struct ResultArray {
  std::span<const double> values;
  std::size_t rows = 1;
};

Choices<ResultArray> arrays_of(const dunlin_solver& solver) {
  if (const auto& result = solver.dictionary) {
    return {{"dictionary", {result->dictionary, result->atoms}},
            {"own_dictionary", {result->own_dictionary, result->atoms}},
            {"offset", {result->offset}}};
  }
  if (!solver.model) refuse("the solver holds no model and no dictionary");
  const TrainResult& model = solver.model->result;
  return {{"parameters", {model.parameters}},
          {"own_parameters", {model.own_parameters}},
          {"statistics", {model.statistics}},
          {"input_mean", {model.scaling.mean}},
          {"input_deviation", {model.scaling.deviation}},
          {"classes", {model.coding.classes}},
          {"target_mean", {{&model.coding.mean, 1}}},
          {"target_deviation", {{&model.coding.deviation, 1}}}};
}

template <class T>
T named(const char* name, const Choices<T>& entries) {
  if (auto found = find_choice(&required(name, "name"), entries)) return *found;
  if (entries.empty()) refuse("the solver has no '{}' before its first report", name);
  refuse("the solver has no '{}'; it has {}", name, fmt::join(names_of(entries), ", "));
}

}  // namespace

int dunlin_solver_create(dunlin_agent* agent, dunlin_solver** solver) {
  return create(solver, [&] { return dunlin_solver{required(agent, "agent").shared}; });
}

void dunlin_solver_destroy(dunlin_solver** solver) { destroy(solver); }

int dunlin_solver_observe(dunlin_solver* solver, dunlin_observer* on_step,
                          dunlin_observer* on_report, void* user) {
  return status_of([&] {
    required(solver, "solver").on_step = on_step;
    solver->on_report = on_report;
    solver->observer_user = user;
  });
}

int dunlin_solver_set_phi(dunlin_solver* solver, dunlin_phi* phi, void* user) {
  return status_of([&] {
    required(solver, "solver").phi = phi;
    solver->phi_user = user;
  });
}

int dunlin_solver_set_loss(dunlin_solver* solver, int task, dunlin_loss* loss, void* user) {
  return status_of([&] {
    required(solver, "solver").loss.reset();
    if (loss == nullptr) return;
    if (task != DUNLIN_REGRESSION && task != DUNLIN_CLASSES)
      refuse("a loss's task must be DUNLIN_REGRESSION or DUNLIN_CLASSES, not {}", task);
    const auto evaluate = [=](std::span<const double> outputs, double target,
                              std::span<double> slope) {
      double value = 0;
      check_code(loss(outputs.data(), outputs.size(), target, &value, slope.data(), user), "loss",
                 *solver->agent);
      return value;
    };
    // The default step size is then safe for any slope.
    solver->loss = {task == DUNLIN_CLASSES ? Loss::Task::classes : Loss::Task::regression, evaluate,
                    /*lipschitz=*/false};
  });
}

int dunlin_solver_metric(const dunlin_solver* solver, const char* name, double* value) {
  return status_of([&] {
    const Metrics& metrics = required(solver, "solver").figures;
    Choices<double> figures;
    for (const Metric& metric : metrics)
      figures.emplace_back(metric.name, *find_metric(metrics, metric.name));
    required(value, "address of the value") = named(name, figures);
  });
}

int dunlin_solver_array(const dunlin_solver* solver, const char* name, const double** values,
                        size_t* rows, size_t* columns) {
  return status_of([&] {
    const ResultArray array = named(name, arrays_of(required(solver, "solver")));
    required(values, "address of the values") = array.values.data();
    required(rows, "address of the rows") = array.rows;
    required(columns, "address of the columns") = array.values.size() / array.rows;
  });
}
