#pragma once

#include <dunlin/io/dataset.hpp>

#include "common/command_line.hpp"

namespace dunlin::app {

void import_data(const Arguments& arguments);
void info(const Arguments& arguments);
void patches(const Arguments& arguments);
void shard(const Arguments& arguments);
void synth(const Arguments& arguments);

/// Data for dictionary learning has no /y. A dataset that the user names must exist.
DataSource with_labels_if_any(DataSource source, const std::string& file);

}  // namespace dunlin::app
