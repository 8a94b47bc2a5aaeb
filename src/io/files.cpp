#include "io/files.hpp"

#include "base/fail.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

namespace dunlin {
namespace {

namespace fs = std::filesystem;

bool sync(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  return close(descriptor) == 0 && synced;
}

}  // namespace

Draft::Draft(Path target)
    : target_(target.has_filename() ? std::move(target) : target.parent_path()),
      path_(target_.parent_path() /
            fmt::format(".{}.{}.part", target_.filename().string(), getpid())) {}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void Draft::commit() {
  if (!sync(path_) || rename(path_.c_str(), target_.c_str()) != 0) {
    fail("cannot write {}: {}", target_.string(), system_error());
  }
  sync(fs::absolute(target_).parent_path());
}

void require_readable(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) refuse("cannot read {}: {}", path.string(), system_error());
}

void prepare_output(const Path& path, bool overwrite, const std::vector<Path>& inputs) {
  std::error_code error;
  for (const Path& input : inputs) {
    if (fs::equivalent(path, input, error))
      refuse("{} is also an input; choose another --out", path.string());
  }
  if (fs::exists(path, error) && !overwrite) {
    refuse("{} exists; choose another --out, or add --overwrite", path.string());
  }
  fs::create_directories(fs::absolute(path).parent_path(), error);
  if (error) refuse("cannot make the folder for {}: {}", path.string(), error.message());
}

std::string read_file(const Path& path) {
  require_readable(path);
  if (fs::is_directory(path)) refuse("{} is a folder, not a file", path.string());
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

void write_file(const Path& path, std::string_view text) {
  Draft draft(path);
  std::ofstream file(draft.path());
  file << text;
  file.close();
  if (!file) fail("cannot write {}: {}", path.string(), system_error());
  draft.commit();
}

std::vector<Path> list_folder(const Path& folder) {
  require_readable(folder);
  std::vector<Path> entries;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::sort(entries.begin(), entries.end(),
            [](const Path& a, const Path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return entries;
}

std::string system_error() { return std::generic_category().message(errno); }

}  // namespace dunlin
