#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/data/samples.hpp>
#include <dunlin/objective/coding.hpp>
#include <dunlin/objective/loss.hpp>

namespace dunlin {

/// Collective. The classes are those that any agent has.
Coding agree_on_coding(const Communicator& comm, const Samples& samples, Loss::Task task,
                       bool standardize);

std::size_t count_outputs(const Coding& coding, Loss::Task task);

/// The target as a loss takes it. A label must be one of the classes.
double encode(const Coding& coding, double target);

/// The label or value that the outputs predict.
double decode(const Coding& coding, std::span<const double> outputs);

}  // namespace dunlin
