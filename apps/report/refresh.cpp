#include "report/refresh.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace dunlin::report {
namespace {

constexpr std::string_view opening = "<!-- dunlin-report, draft 1, of";

std::string crc_text(std::string_view text) {
  return fmt::format("{:08x}", libdeflate_crc32(0, text.data(), text.size()));
}

/// It stays the same when the run resumes, on whatever threads and device.
std::string fingerprint(const Run& run) {
  Config config = run.config;
  for (const char* name : {"threads", "device", "time-limit", "checkpoint-every"})
    config.options.erase(name);
  config.run.erase("filled-in");
  return crc_text(run.folder.string() + to_toml(config));
}

}  // namespace

std::string draft_note(const std::vector<Run>& runs) {
  if (std::all_of(runs.begin(), runs.end(), std::mem_fn(&Run::ended))) return "";
  std::string note;
  for (const Run& run : runs) note += ' ' + fingerprint(run);
  return note;
}

std::string with_note(const std::string& page, const std::string& note) {
  return note.empty() ? page
                      : fmt::format("{}{}{} | {} -->\n", page, opening, note, crc_text(page));
}

bool is_draft_of(const Path& file, const std::vector<Run>& runs) {
  constexpr std::size_t largest_page = 100'000'000;
  std::error_code ignored;
  if (std::filesystem::file_size(file, ignored) > largest_page) return false;
  const std::string text = read_file(file);
  const std::size_t start = text.rfind(opening);
  if (start == std::string::npos) return false;
  std::set<std::string> known;
  for (const Run& run : runs) known.insert(fingerprint(run));
  std::istringstream words(text.substr(start + opening.size()));
  std::string note;
  for (std::string word; words >> word && known.contains(word);) note += ' ' + word;
  return text == with_note(text.substr(0, start), note);
}

}  // namespace dunlin::report
