#include "gossip/links.hpp"

#include "graph/convergence.hpp"

#include <algorithm>
#include <utility>

namespace dunlin {
namespace {

/// Where each of `all` stands in `some`. Both are sorted.
std::vector<int> places(const std::vector<int>& all, const std::vector<int>& some) {
  std::vector<int> result;
  result.reserve(all.size());
  int next = 0;
  for (const int agent : all) {
    result.push_back(next < std::ssize(some) && some[next] == agent ? next++ : Round::absent);
  }
  return result;
}

}  // namespace

Links::Links(const Communicator& comm, MixingSchedule schedule)
    : comm_(comm.handle()), schedule_(std::move(schedule)) {
  const Topology& topology = schedule_.topology();
  for (int index = 0; index < std::max(topology.period, 1); ++index) {
    const Graph edges =
        topology.period == Topology::never_repeats ? topology.support : topology.at(index);
    const std::vector<int> sources = edges.sources(comm.rank());
    graphs_.emplace_back(
        new Communicator(comm.with_neighbours(sources, edges.destinations(comm.rank()))));
    rounds_.push_back(make_round(index, *graphs_.back(), edges));
    most_sources_ =
        std::max(most_sources_,
                 topology.regular ? rounds_.back()->neighbourhood.sources.size() : sources.size());
  }
  most_sources_anywhere_ = static_cast<std::size_t>(comm.max(static_cast<double>(most_sources_)));
}

std::shared_ptr<const Round> Links::round(std::int64_t index) {
  const Topology& topology = schedule_.topology();
  if (topology.period != Topology::never_repeats) return rounds_[index % topology.period];
  if (std::exchange(drawn_, index) != index)
    rounds_[0] = make_round(index, *graphs_[0], topology.support);
  return rounds_[0];
}

double Links::rho() {
  if (rho_) return *rho_;
  double own = 0;
  comm().on_root([&] { own = dunlin::rho(schedule_); });
  return *(rho_ = comm().max(own));
}

std::shared_ptr<const Round> Links::make_round(std::int64_t index, const Communicator& graph,
                                               const Graph& edges) const {
  Round round{schedule_.neighbourhood(graph.rank(), index), graph.handle()};
  round.source_places = places(edges.sources(graph.rank()), round.neighbourhood.sources);
  round.destination_places =
      places(edges.destinations(graph.rank()), round.neighbourhood.destinations);
  return std::make_shared<const Round>(std::move(round));
}

}  // namespace dunlin
