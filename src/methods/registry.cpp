#include <dunlin/methods/method.hpp>

#include "base/choice.hpp"

namespace dunlin {

MethodFactory method_named(std::string_view name, double momentum) {
  const auto identity = [](const Vector& y) { return Expression(y); };
  return choose<MethodFactory>("method", name,
                               {{"dsgd", dsgd()},
                                {"dsgd-m", dsgd_momentum(identity, momentum)},
                                {"dsignsgd", dsgd_momentum(sign, momentum)},
                                {"dsgd-t", dsgd_tracking()}});
}

}  // namespace dunlin
