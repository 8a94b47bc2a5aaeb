#include "api/checks.hpp"

#include "backends/backend.hpp"
#include "base/fail.hpp"
#include "base/resources.hpp"
#include "data/sparse.hpp"
#include "data/statistics.hpp"

#include <cmath>

namespace dunlin {

double check_samples(const Communicator& comm, const Samples& samples, bool with_targets) {
  const Shape shape = samples.shape;
  for (const std::size_t side : {shape.height, shape.width, shape.channels}) {
    const double least = comm.min(static_cast<double>(side));
    if (least != comm.max(static_cast<double>(side)) || least == 0) {
      refuse("the samples of {} must have one shape, not empty, on all agents", samples.name);
    }
  }
  if (comm.any(samples.sparse.has_value()) && comm.any(!samples.sparse || shape.pixels() != 1)) {
    refuse("if the samples of {} are sparse, they must be so on all agents, and rows of a table",
           samples.name);
  }
  const auto check = [&](const auto& values) {
    check_pattern(samples);
    if (!samples.sparse && values.size() % shape.size() != 0) {
      refuse("{} values of {} are not whole samples of {}", values.size(), samples.name,
             to_string(shape));
    }
    if (with_targets && samples.targets.size() != samples.size()) {
      refuse("{} has {} samples and {} targets", samples.name, samples.size(),
             samples.targets.size());
    }
    if (first_not_finite(std::span(values)) || first_not_finite(std::span(samples.targets))) {
      refuse("{} has a NaN or an infinity on agent {}", samples.name, comm.rank());
    }
  };
  comm.together([&] { std::visit(check, samples.values); });
  const double count = comm.sum(static_cast<double>(samples.size()));
  if (count == 0) refuse("{} holds no samples", samples.name);
  return count;
}

void require_node_memory(Agent& agent, double more_bytes) {
  const Communicator node = agent.comm().on_this_node();
  const double bytes = node.sum(static_cast<double>(peak_memory_bytes()) + more_bytes +
                                static_cast<double>(agent.backend().reserved_bytes()));
  agent.comm().together([&] {
    require_memory(bytes, fmt::format("this run, with {} rank{} on a node,", node.size(),
                                      node.size() == 1 ? "" : "s"));
  });
}

Identity identity_of(const Agent& agent, const Samples& samples, std::span<const double> start) {
  const AgentOptions& o = agent.options();
  Identity identity;
  add_line(identity, "samples", checksum(samples));
  add_line(identity, "start", checksum(start));
  add_line(identity, "precision", o.precision);
  add_line(identity, "seed", o.seed);
  add_line(identity, "topology",
           agent.graph_checksum().empty() ? o.topology : agent.graph_checksum());
  add_line(identity, "weights", o.weights);
  add_line(identity, "directed", o.directed);
  add_line(identity, "time-varying", o.time_varying);
  return identity;
}

Metric peak_memory(const Communicator& comm) {
  return {"peak_memory_bytes",
          static_cast<std::int64_t>(comm.max(static_cast<double>(peak_memory_bytes())))};
}

}  // namespace dunlin
