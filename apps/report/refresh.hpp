#pragma once

#include "report/run.hpp"

// A page of runs that are under way is a draft, and its last line says so.

namespace dunlin::report {

/// Which runs these are, or nothing if all have ended.
std::string draft_note(const std::vector<Run>& runs);

/// With the note as its last line, if there is one.
std::string with_note(const std::string& page, const std::string& note);

/// Whether the file is a draft that nobody has edited, and all its runs are among these. Then
/// nothing is lost with it.
bool is_draft_of(const Path& file, const std::vector<Run>& runs);

}  // namespace dunlin::report
