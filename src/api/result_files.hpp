#pragma once

#include <dunlin/api/learning.hpp>
#include <dunlin/api/training.hpp>

#include "io/hdf5_writer.hpp"

// What result.h5 holds for each solver. `type` is that of the numbers that the run computed in.

namespace dunlin {

/// The type of the numbers that the agent computes in.
hid_t stored_type(Agent& agent);

/// `options` are those that gave the result.
void write_model(hdf5::Writer& file, const TrainOptions& options, const TrainResult& result,
                 hid_t type);

/// All but the summary and this agent's own parameters.
TrainResult read_model(const Path& path);

void write_dictionary(hdf5::Writer& file, const LearnResult& result, hid_t type);

/// Refuses atoms of another number of `features`.
std::vector<double> read_dictionary(const Path& path, std::size_t features);

/// Zeros for a result that has none.
std::vector<double> read_offset(const Path& path, std::size_t features);

}  // namespace dunlin
