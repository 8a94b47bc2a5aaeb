#pragma once

#include "common/command_line.hpp"

namespace dunlin::app {

void learn(const Arguments& arguments);
void encode(const Arguments& arguments);
void denoise_image(const Arguments& arguments);

}  // namespace dunlin::app
