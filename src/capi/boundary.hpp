#pragma once

#include <dunlin/dunlin.h>
#include <dunlin/api/agent.hpp>
#include <dunlin/api/buffer.hpp>
#include <dunlin/methods/method.hpp>

#include "api/option.hpp"

/// What is made from an agent shares it, so handles may be destroyed in any order.
struct dunlin_agent {
  std::shared_ptr<dunlin::Agent> shared;
};

namespace dunlin::capi {

/// Keeps the message of the exception being handled, and returns its status.
int record_error() noexcept;

template <class Work>
int status_of(const Work& work) noexcept {
  try {
    work();
    return DUNLIN_OK;
  } catch (...) {
    return record_error();
  }
}

/// What a user's pointer points to.
template <class T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) refuse("the {} is null", name);
  return *pointer;
}

/// Sets a new handle to what `make` returns, or to null.
template <class Handle, class Make>
int create(Handle** handle, const Make& make) noexcept {
  return status_of([&] {
    required(handle, "address of the handle") = nullptr;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): status_of handles it.
    *handle = new Handle(make());
  });
}

template <class Handle>
void destroy(Handle** handle) noexcept {
  if (handle != nullptr) delete std::exchange(*handle, nullptr);
}

/// Collective, since one rank's line may be the only bad one.
void read_options(const Communicator& comm, const char* function, const char* line,
                  const Options& options);

/// An unknown type gives a buffer without an address, which all ranks then refuse together.
template <class Void>
BasicBuffer<Void> buffer_of(int type, Void* data, std::size_t size) {
  const bool known = type == DUNLIN_FLOAT || type == DUNLIN_DOUBLE;
  return {known ? data : nullptr, size, type == DUNLIN_FLOAT ? Precision::f32 : Precision::f64};
}

/// Throws if a callback has not returned 0.
void check_code(int code, std::string_view callback, const Agent& agent);

/// DSGD-M with a user's φ, or nothing without one.
MethodFactory method_with_phi(const Agent& agent, dunlin_phi* phi, void* user, double momentum);

class CallbackObjective final : public Objective {
 public:
  CallbackObjective(const Agent& agent, dunlin_subgradient* function, void* user)
      : agent_(agent), function_(function), user_(user) {}

  double subgradient(const Vector& x, Step k, Vector& g) override;

 private:
  const Agent& agent_;
  dunlin_subgradient* function_;
  void* user_;
};

}  // namespace dunlin::capi
