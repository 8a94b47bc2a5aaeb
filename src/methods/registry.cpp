#include <dunlin/methods/method.hpp>

#include "base/choice.hpp"

namespace dunlin {
namespace {

struct Entry {
  MethodFactory factory;
  StepKind kind = StepKind::plain;
};

Choices<Entry> methods(double momentum) {
  const auto identity = [](const Vector& y) { return Expression(y); };
  return {{"dsgd", {dsgd()}},
          {"dsgd-m", {dsgd_momentum(identity, momentum)}},
          {"dsignsgd", {dsgd_momentum(sign, momentum), StepKind::normalized}},
          {"dsgd-t", {dsgd_tracking()}},
          {"all-reduce", {all_reduce(momentum), StepKind::accumulated}},
          {"qg-momentum", {qg_momentum(momentum), StepKind::damped}},
          {"exact-diffusion", {exact_diffusion()}},
          {"push-sum", {push_sum()}},
          {"adam", {adam(momentum), StepKind::normalized}}};
}

}  // namespace

std::vector<std::string> method_names() { return names_of(methods(0)); }

MethodFactory method_named(std::string_view name, double momentum) {
  return choose("method", name, methods(momentum)).factory;
}

StepKind step_kind(std::string_view name) {
  return find_choice(name, methods(0)).value_or(Entry{}).kind;
}

}  // namespace dunlin
