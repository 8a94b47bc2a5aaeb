#pragma once

#include <dunlin/base/error.hpp>

#include <hdf5.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

namespace dunlin::hdf5 {

/// Any HDF5 identifier, released with its owner.
class Handle {
 public:
  Handle(hid_t id = H5I_INVALID_HID) : id_(id) {}
  ~Handle();
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

/// While it lives HDF5 prints nothing, and `check` turns its errors into ours.
class Attempt {
 public:
  /// `what` starts the message, as in "cannot read data.h5".
  Attempt(Status status, std::string what);
  ~Attempt();
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;

  template <class T>
  T check(T result) const {
    if (result < 0) throw_error();
    return result;
  }

 private:
  [[noreturn]] void throw_error() const;

  Status status_;
  std::string what_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

template <class T>
hid_t native_type() {
  if constexpr (std::is_same_v<T, std::uint8_t>) return H5T_NATIVE_UINT8;
  if constexpr (std::is_same_v<T, std::uint16_t>) return H5T_NATIVE_UINT16;
  if constexpr (std::is_same_v<T, std::int32_t>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<T, std::uint32_t>) return H5T_NATIVE_UINT32;
  if constexpr (std::is_same_v<T, std::int64_t>) return H5T_NATIVE_INT64;
  if constexpr (std::is_same_v<T, float>) return H5T_NATIVE_FLOAT;
  if constexpr (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
}

/// Copies and frees text that HDF5 has allocated.
std::string adopt(char* text);

/// Without file locks, which fail on some cluster file systems. Drafts make them needless.
Handle file_access();

/// The root attribute of every HDF5 file that Dunlin writes.
inline constexpr const char* format_attribute = "dunlin_format";
inline constexpr int format_version = 1;

}  // namespace dunlin::hdf5
