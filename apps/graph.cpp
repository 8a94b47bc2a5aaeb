#include "api/graph_choice.hpp"
#include "api/option_tables.hpp"
#include "common/command_line.hpp"
#include "graph/convergence.hpp"
#include "io/graph_file.hpp"
#include "io/graph_picture.hpp"

#include <nlohmann/json.hpp>

#include <iostream>

namespace dunlin::app {
namespace {

using Json = nlohmann::ordered_json;

/// Of the agents' destinations, over a period or some random rounds.
struct Degrees {
  double least = HUGE_VAL;
  double mean = 0;
  double most = 0;
};

Degrees degrees_of(const Topology& topology) {
  constexpr double most_arrows = 2e7;
  const int agents = topology.support.agents();
  const int rounds = topology.period == Topology::never_repeats
                         ? std::clamp(10'000 / agents, 1, 200)
                         : topology.period;
  Degrees degrees;
  double arrows = 0;
  for (int round = 0; round < rounds; ++round) {
    const Graph graph = topology.at(round);
    for (int agent = 0; agent < agents; ++agent) {
      const auto degree = static_cast<double>(graph.destinations(agent).size());
      degrees.least = std::min(degrees.least, degree);
      degrees.most = std::max(degrees.most, degree);
      arrows += degree;
      if (arrows > most_arrows * rounds)
        refuse("the graph has over {:g} edges, which is the limit", most_arrows / 2);
    }
  }
  degrees.mean = arrows / rounds / agents;
  return degrees;
}

Json describe(const GraphChoice& choice, double accuracy, double vector_bytes) {
  const MixingSchedule& schedule = choice.schedule;
  const bool directed = schedule.topology().at(0).directed();
  const bool connected = choice.gap().empty();
  const Degrees degrees = degrees_of(schedule.topology());
  const double second = connected ? rho(schedule) : 1;
  const bool symmetric = schedule.fixed_and_symmetric();
  Json facts{{"agents", schedule.agents()},
             {"edges", std::llround(degrees.mean * schedule.agents() / (directed ? 1 : 2))},
             {"directed", directed},
             {"time_varying", schedule.topology().period != 1},
             {"connected", connected},
             {"least_degree", std::llround(degrees.least)},
             {"mean_degree", degrees.mean},
             {"largest_degree", std::llround(degrees.most)},
             {"weights", schedule.rule()},
             {"doubly_stochastic", schedule.kind() >= Stochastic::doubly},
             {"rho", second},
             {"rho_is_estimated", rho_is_estimated(schedule)},
             {"accuracy", accuracy}};
  // Without symmetry a disagreement can outlast what ρ promises.
  if (connected)
    facts["rounds"] = std::max(plain_rounds_to_leave(accuracy, second),
                               symmetric ? 1 : rounds_to_leave(accuracy, schedule));
  if (connected && symmetric)
    facts["chebyshev_rounds"] = chebyshev_rounds_to_leave(accuracy, second);
  facts["mean_bytes_per_step"] = std::llround(degrees.mean * vector_bytes);
  facts["largest_bytes_per_step"] = std::llround(degrees.most * vector_bytes);
  return facts;
}

void print_table(const Json& facts) {
  for (const auto& [key, value] : facts.items()) {
    std::string name = key;
    std::replace(name.begin(), name.end(), '_', ' ');
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_boolean()) text = value.get<bool>() ? "yes" : "no";
    if (value.is_number_float()) text = fmt::format("{:.10g}", value.get<double>());
    fmt::print("{:<24}{}\n", name, text);
  }
}

void graph(const Arguments& arguments) {
  AgentOptions agent;
  std::optional<std::int64_t> agents;
  double accuracy = 1e-3;
  std::size_t parameters = 1'000'000;
  bool json = false;
  std::string svg;
  bool overwrite = false;
  const Options own{
      option("agents", "N", "the number of ranks; a file has its own", agents),
      option("seed", "N", "decides a random graph", agent.seed),
      option("accuracy", "E", "count the rounds that leave this share of a disagreement", accuracy),
      option("parameters", "N", "count the bytes of a step that mixes so many numbers", parameters),
      option("precision", "TYPE", "of those numbers: f32 or f64", agent.precision),
      flag("json", "print JSON", json),
      option("svg", "FILE", "draw the graph", svg),
      flag("overwrite", "replace that file", overwrite)};
  parse(arguments, joined({graph_options(agent), own}));
  if (agents)
    require_range("agents", *agents, 1, is_topology_name(agent.topology) ? 16'384 : most_nodes);
  require_range("accuracy", accuracy, 1e-15, 0.999);
  require_range("parameters", parameters, 1, 1'000'000'000'000);
  const GraphChoice choice =
      choose_graph(agent, graph_text(agent), agents ? std::optional<int>(*agents) : std::nullopt);
  if (!svg.empty()) prepare_output(svg, overwrite, {agent.topology});
  const Json facts =
      describe(choice, accuracy,
               static_cast<double>(parameters * element_size(parse_precision(agent.precision))));
  if (!svg.empty()) write_file(svg, graph_picture(choice.schedule.topology()));
  if (json) {
    fmt::print("{}\n", facts.dump(2));
  } else {
    print_table(facts);
  }
  if (const std::string gap = choice.gap(); !gap.empty())
    std::cerr << "The solvers refuse it, since " << gap << ".\n";
}

}  // namespace
}  // namespace dunlin::app

int main(int argc, char** argv) {
  const std::string summary =
      "Says how fast a graph mixes and what a step on it costs, and draws it.";
  return dunlin::app::run_alone(
      {"dunlin-graph",
       summary,
       {{"", summary, "dunlin-graph --topology torus --agents 64 --svg torus.svg",
         dunlin::app::graph}}},
      argc, argv);
}
