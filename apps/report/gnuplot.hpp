#pragma once

#include <string>
#include <string_view>

namespace dunlin::report {

/// What the script writes to its standard output. The user's own start-up files are not read.
std::string run_gnuplot(std::string_view script);

/// A string of a script, in which nothing of `text` can be taken for a command, a macro or a quote.
std::string gnuplot_string(std::string_view text);

}  // namespace dunlin::report
