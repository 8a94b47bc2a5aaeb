#include <dunlin/api/averaging.hpp>
#include <dunlin/api/stepping.hpp>

#include "api/option_tables.hpp"
#include "capi/boundary.hpp"

using namespace dunlin;
using namespace dunlin::capi;

struct dunlin_averager {
  std::shared_ptr<Agent> agent;
  std::unique_ptr<Averager> object;
};

struct dunlin_stepper {
  std::shared_ptr<Agent> agent;
  StepOptions options;
  std::unique_ptr<Stepper> object;
};

int dunlin_average(dunlin_agent* agent, int type, void* x, size_t size) {
  return status_of([&] { average(*required(agent, "agent").shared, buffer_of(type, x, size)); });
}

int dunlin_averager_create(dunlin_agent* agent, const char* options, dunlin_averager** averager) {
  return create(averager, [&] {
    const auto shared = required(agent, "agent").shared;
    GossipOptions chosen;
    read_options(shared->comm(), "an averager", options, gossip_options(chosen));
    return dunlin_averager{shared, std::make_unique<Averager>(*shared, chosen)};
  });
}

int dunlin_mix(dunlin_averager* averager, int type, void* x, size_t size) {
  return status_of([&] { required(averager, "averager").object->mix(buffer_of(type, x, size)); });
}

int dunlin_averager_finish(dunlin_averager* averager) {
  return status_of([&] { required(averager, "averager").object->finish(); });
}

void dunlin_averager_destroy(dunlin_averager** averager) { destroy(averager); }

int dunlin_stepper_create(dunlin_agent* agent, const char* options, dunlin_stepper** stepper) {
  return create(stepper, [&] {
    const auto shared = required(agent, "agent").shared;
    StepOptions chosen;
    read_options(shared->comm(), "a stepper", options, step_options(chosen));
    return dunlin_stepper{shared, chosen, std::make_unique<Stepper>(*shared, chosen)};
  });
}

int dunlin_stepper_set_phi(dunlin_stepper* stepper, dunlin_phi* phi, void* user) {
  return status_of([&] {
    auto& [agent, options, object] = required(stepper, "stepper");
    object->finish();
    options.own_method = method_with_phi(*agent, phi, user, options.momentum);
    object = std::make_unique<Stepper>(*agent, options);
  });
}

int dunlin_step(dunlin_stepper* stepper, int type, void* x, const void* g, size_t size,
                double step_size) {
  return status_of([&] {
    required(stepper, "stepper")
        .object->step(buffer_of(type, x, size), buffer_of(type, g, size), step_size);
  });
}

int dunlin_step_with(dunlin_stepper* stepper, int type, void* x, size_t size,
                     dunlin_subgradient* subgradient, void* user, double step_size) {
  return status_of([&] {
    CallbackObjective objective(*required(stepper, "stepper").agent, subgradient, user);
    stepper->object->step(buffer_of(type, x, size), objective, step_size);
  });
}

int dunlin_stepper_advance(dunlin_stepper* stepper) {
  return status_of([&] { required(stepper, "stepper").object->advance(); });
}

int dunlin_stepper_finish(dunlin_stepper* stepper) {
  return status_of([&] { required(stepper, "stepper").object->finish(); });
}

void dunlin_stepper_destroy(dunlin_stepper** stepper) { destroy(stepper); }
