#include "api/option_tables.hpp"
#include "capi/boundary.hpp"
#include "comm/check.hpp"

using namespace dunlin;
using namespace dunlin::capi;

namespace {

/// Without a `count`, the options name the graph.
dunlin_agent make_agent(MPI_Comm parent, const char* line, const int* neighbours,
                        std::optional<std::size_t> count) {
  const Communicator comm(parent);
  AgentOptions options;
  read_options(comm, "an agent", line, joined({graph_options(options), device_options(options)}));
  comm.together([&] {
    if (count > 0) required(neighbours, "list of neighbours");
    if (count) options.neighbours.emplace(neighbours, neighbours + *count);
  });
  return {std::make_shared<Agent>(parent, std::move(options))};
}

}  // namespace

int dunlin_agent_create(MPI_Comm comm, const char* options, dunlin_agent** agent) {
  return create(agent, [&] { return make_agent(comm, options, nullptr, {}); });
}

int dunlin_agent_create_graph(MPI_Comm comm, const char* options, const int* neighbours,
                              size_t count, dunlin_agent** agent) {
  return create(agent, [&] { return make_agent(comm, options, neighbours, count); });
}

int dunlin_agent_create_fortran(MPI_Fint comm, const char* options, const int* neighbours,
                                int count, dunlin_agent** agent) {
  return create(agent, [&] {
    require_running_mpi();
    return make_agent(MPI_Comm_f2c(comm), options, neighbours,
                      count < 0 ? std::nullopt : std::optional<std::size_t>(count));
  });
}

void dunlin_agent_destroy(dunlin_agent** agent) { destroy(agent); }
