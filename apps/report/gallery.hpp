#pragma once

#include "report/study.hpp"

namespace dunlin::report {

// Each of these is a heading and some pictures in HTML, or nothing. An experiment's first run that
// has a picture stands for it.

std::string graph_gallery(const Study& study);
std::string atom_gallery(const Study& study);

}  // namespace dunlin::report
