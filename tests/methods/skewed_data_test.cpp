#include <dunlin/api/training.hpp>

#include "support/testing.hpp"

#include <Eigen/Cholesky>

namespace dunlin::test {
namespace {

/// Each agent's targets follow a line of its own.
Samples skewed_shard(int agent) {
  Random random = seeded(agent);
  const std::size_t rows = 10 + 3 * agent;
  const Numbers x = normals(2 * rows, random);
  Numbers y(rows);
  for (std::size_t i = 0; i < rows; ++i)
    y[i] = agent * x[2 * i] - (agent % 2) * x[2 * i + 1] + 2 - agent;
  return {{.channels = 2}, x, y};
}

/// The farthest that an agent ends from the solution of the normal equations.
double distance_from_optimum(AgentOptions graph, TrainOptions options) {
  graph.precision = "f64";
  Agent agent(MPI_COMM_WORLD, graph);
  Eigen::Matrix3d gram = Eigen::Matrix3d::Zero();
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  for (int i = 0; i < agent.comm().size(); ++i) {
    const Samples shard = skewed_shard(i);
    for (std::size_t row = 0; row < shard.size(); ++row) {
      const Numbers& x = std::get<Numbers>(shard.values);
      const Eigen::Vector3d z(x[2 * row], x[2 * row + 1], 1);
      gram += z * z.transpose();
      moment += shard.targets[row] * z;
    }
  }
  options.model = "linear";
  options.loss = "squared";
  options.steps = 2000;
  options.standardize = false;
  const TrainResult result = Training(agent, options, skewed_shard(agent.comm().rank())).run();
  return agent.comm().max(
      (Eigen::Vector3d(result.own_parameters.data()) - gram.llt().solve(moment)).norm());
}

TEST(AgentsSkewedData, TrackingAndExactDiffusionReachTheOptimumWithAConstantStep) {
  for (const char* topology : {"ring", "star"}) {
    const auto distance = [&](const char* method) {
      return distance_from_optimum({.topology = topology},
                                   {.method = method, .step_size = 0.04, .schedule = "constant"});
    };
    EXPECT_LT(distance("dsgd-t"), 1e-9) << topology;
    EXPECT_LT(distance("exact-diffusion"), 1e-9) << topology;
    EXPECT_TRUE(Communicator(MPI_COMM_WORLD).size() == 1 || distance("dsgd") > 1e-2);
  }
}

TEST(AgentsSkewedData, PushSumConvergesOnATimeVaryingDirectedGraph) {
  EXPECT_LT(
      distance_from_optimum({.topology = "erdos-renyi:0.4", .directed = true, .time_varying = true},
                            {.method = "push-sum", .step_size = 0.03, .schedule = "cosine"}),
      1e-2);
}

TEST(AgentsSkewedData, AMethodThatTheGraphCannotSupportNamesAnother) {
  const auto refusal = [](const AgentOptions& graph, const TrainOptions& options) {
    return message_of([&] { distance_from_optimum(graph, options); });
  };
  const AgentOptions lopsided{
      .topology = "erdos-renyi:0.5", .directed = true, .time_varying = true};
  for (const std::string& method : method_names()) {
    if (method == "push-sum" || method == "all-reduce") continue;
    EXPECT_THAT(refusal(lopsided, {.method = method}), HasSubstr("use --method push-sum"));
  }
  EXPECT_THAT(refusal({.topology = "one-peer"}, {.method = "exact-diffusion"}),
              HasSubstr("dsgd-t"));
  EXPECT_THAT(refusal({}, {.method = "exact-diffusion", .gossip = {.local_steps = 2}}),
              HasSubstr("dsgd-t"));
  EXPECT_THAT(refusal({.topology = "one-peer"}, {.gossip = {.compress = "sign"}}),
              HasSubstr("--compress needs a fixed"));
  for (const char* method : {"qg-momentum", "exact-diffusion"}) {
    EXPECT_THAT(refusal({}, {.method = method, .gossip = {.compress = "sign"}}),
                HasSubstr("or --method dsgd-"));
  }
  EXPECT_THAT(refusal({}, {.method = "all-reduce", .gossip = {.compress = "sign"}}),
              HasSubstr("does not gossip"));
}

}  // namespace
}  // namespace dunlin::test
