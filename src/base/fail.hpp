#pragma once

#include <dunlin/base/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace dunlin {

/// Ends the run for a fault in the user's options or input.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw Error(Status::bad_input, fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Ends the run for a fault of the machine, such as a full disk.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw Error(Status::failed, fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Refuses an option outside [low, high], or NaN.
template <class T>
void require_range(std::string_view option, T value, std::type_identity_t<T> low,
                   std::type_identity_t<T> high) {
  if (value >= low && value <= high) return;
  refuse("--{} must be between {} and {}, not {}", option, low, high, value);
}

}  // namespace dunlin
