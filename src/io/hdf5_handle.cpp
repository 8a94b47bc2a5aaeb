#include "io/hdf5_handle.hpp"

#include <fmt/format.h>

#include <string_view>

namespace dunlin::hdf5 {
namespace {

/// The innermost entry of HDF5's error stack names the cause.
std::string cause() {
  std::string text;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* entry, void* kept) -> herr_t {
    if (depth == 0 && entry->desc != nullptr) *static_cast<std::string*>(kept) = entry->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &text);
  if (text.starts_with("truncated file")) return "the file is truncated";
  if (text.starts_with("file signature not found")) {
    return "it is not an HDF5 file; dunlin-data import converts other formats";
  }
  constexpr std::string_view marker = "error message = '";
  const std::size_t start = text.find(marker);
  if (start == std::string::npos) return text;
  text.erase(0, start + marker.size());
  return text.substr(0, text.find('\''));
}

}  // namespace

Handle::~Handle() {
  if (id_ < 0) return;
  const Attempt quiet(Status::failed, {});
  H5Idec_ref(id_);
}

Attempt::Attempt(Status status, std::string what) : status_(status), what_(std::move(what)) {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Attempt::~Attempt() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

void Attempt::throw_error() const { throw Error(status_, fmt::format("{}: {}", what_, cause())); }

std::string adopt(char* text) {
  std::string copy = text == nullptr ? "" : text;
  H5free_memory(text);
  return copy;
}

Handle file_access() {
  Handle access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, /*use_file_locking=*/false, /*ignore_when_disabled=*/true);
  // A sieve would read 64 KB around each block, most of it other ranks' rows.
  H5Pset_sieve_buf_size(access, 0);
  return access;
}

}  // namespace dunlin::hdf5
