#include "report/gnuplot.hpp"

#include "base/fail.hpp"
#include "io/files.hpp"
#include "report/text.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <memory>

namespace dunlin::report {
namespace {

/// A file without a name. Unlike a pipe it never fills up.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view text = "") {
    if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      fail("cannot write a temporary file: {}", system_error());
    }
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string contents() const {
    std::string text(lseek(descriptor(), 0, SEEK_END), '\0');
    if (pread(descriptor(), text.data(), text.size(), 0) != std::ssize(text))
      fail("cannot read a temporary file: {}", system_error());
    return text;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

}  // namespace

std::string run_gnuplot(std::string_view script) {
  const std::array<ScratchFile, 3> streams{ScratchFile(script), ScratchFile(), ScratchFile()};
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i)
    posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  // gnuplot reads its standard input a byte at a time, unless that is named as a file.
  std::array<std::string, 3> words{"gnuplot", "--default-settings", "/dev/stdin"};
  const std::array<char*, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t child = 0;
  errno = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  const std::string fault = errno != 0 ? system_error() : "";
  posix_spawn_file_actions_destroy(&actions);
  if (!fault.empty()) {
    fail(
        "cannot start gnuplot, which draws the plots: {}; install Debian's gnuplot-nox or "
        "conda-forge's gnuplot, and put it on the PATH",
        fault);
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    fail("gnuplot failed, and this needs version 5.4 or later: {}",
         printable(streams[2].contents()));
  }
  return streams[1].contents();
}

// Digits are escaped too, since gnuplot 5 would take one for part of the escape before it.
std::string gnuplot_string(std::string_view text) {
  std::string result = "\"";
  for (const unsigned char c : text) {
    result += std::isalpha(c) != 0 ? fmt::format("{:c}", c) : fmt::format("\\{:03o}", c);
  }
  return result + '"';
}

}  // namespace dunlin::report
