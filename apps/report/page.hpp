#pragma once

#include "report/study.hpp"

namespace dunlin::report {

/// An HTML page that has no script and loads nothing.
std::string make_page(const std::string& title, const std::vector<Study>& studies,
                      const std::vector<std::string>& left_out);

}  // namespace dunlin::report
