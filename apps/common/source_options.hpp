#pragma once

#include "common/command_line.hpp"
#include "io/importer.hpp"

namespace dunlin::app {

/// How to read a user's file.
Options source_options(ImportRequest& r);

/// The same for a command that must keep every row.
Options staging_options(ImportRequest& r);

}  // namespace dunlin::app
