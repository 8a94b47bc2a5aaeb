#pragma once

#include <dunlin/base/export.h>
#include <dunlin/graph/topology.hpp>

namespace dunlin {

/// One agent's part in one round: its row of W, and who takes its value.
struct Neighbourhood {
  std::vector<int> sources;
  std::vector<double> weights;  ///< W(agent, source)
  double row_sum = 1;           ///< with the diagonal
  std::vector<int> destinations;
};

/// What holds of W in every round. Each kind includes those before it.
enum class Stochastic {
  columns,  ///< they sum to 1, so the agents' sum stays
  doubly,   ///< and so do the rows, so the agents come to agree
  symmetric
};

/// W(receiver, sender), for an edge or the diagonal.
using GivenWeights = std::function<double(int receiver, int sender)>;

/// The mixing matrices W_0, W_1, ...: a topology and a rule for its weights.
class DUNLIN_API MixingSchedule {
 public:
  /// `rule` is metropolis, laplacian, out-degree, file for the `given` weights, or auto: out-degree
  /// on a directed graph, and otherwise metropolis.
  MixingSchedule(Topology topology, std::string_view rule, GivenWeights given = {});

  const Topology& topology() const { return topology_; }
  int agents() const { return topology_.support.agents(); }
  std::string_view rule() const;
  Stochastic kind() const { return kind_; }
  bool fixed_and_symmetric() const {
    return topology_.period == 1 && kind_ == Stochastic::symmetric;
  }

  Neighbourhood neighbourhood(int agent, std::int64_t round) const;

  /// Every agent's.
  std::vector<Neighbourhood> matrix(std::int64_t round) const;

 private:
  enum class Rule { metropolis, laplacian, out_degree, file };

  /// `degree` gives an agent's number of destinations.
  Neighbourhood weigh(const Graph& graph, int agent, const std::function<double(int)>& degree,
                      double largest_degree) const;

  Topology topology_;
  GivenWeights given_;
  Rule rule_;
  Stochastic kind_ = Stochastic::symmetric;
};

}  // namespace dunlin
