#include <dunlin/methods/method.hpp>

#include "base/choice.hpp"

namespace dunlin {
namespace {

Choices<MethodFactory> methods(double momentum) {
  const auto identity = [](const Vector& y) { return Expression(y); };
  return {{"dsgd", dsgd()},
          {"dsgd-m", dsgd_momentum(identity, momentum)},
          {"dsignsgd", dsgd_momentum(sign, momentum)},
          {"dsgd-t", dsgd_tracking()},
          {"all-reduce", all_reduce(momentum)},
          {"qg-momentum", qg_momentum(momentum)},
          {"exact-diffusion", exact_diffusion()},
          {"push-sum", push_sum()},
          {"adam", adam(momentum)}};
}

}  // namespace

std::vector<std::string> method_names() { return names_of(methods(0)); }

MethodFactory method_named(std::string_view name, double momentum) {
  return choose("method", name, methods(momentum));
}

}  // namespace dunlin
