#pragma once

#include "common/command_line.hpp"

namespace dunlin::app {

void train(const Arguments& arguments);
void predict(const Arguments& arguments);

}  // namespace dunlin::app
