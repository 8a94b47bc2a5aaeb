#pragma once

#include "common/command_line.hpp"

namespace dunlin::app {

void import_data(const Arguments& arguments);
void info(const Arguments& arguments);
void patches(const Arguments& arguments);
void shard(const Arguments& arguments);
void synth(const Arguments& arguments);

}  // namespace dunlin::app
