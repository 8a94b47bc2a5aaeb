#pragma once

#include "report/study.hpp"

namespace dunlin::report {

// Each of these is a piece of HTML.

std::string legend(const Study& study);

/// How far each experiment is, and its last figures.
std::string results_table(const Study& study);

/// The options that differ, and then those that all share.
std::string options_table(const Study& study);

/// How many of the runs are in each condition.
std::string badges(const std::vector<Condition>& conditions);

}  // namespace dunlin::report
