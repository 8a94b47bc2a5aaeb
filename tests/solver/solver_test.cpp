#include "solver/solver.hpp"

#include <dunlin/api/agent.hpp>

#include "solver/schedule.hpp"
#include "support/testing.hpp"

namespace dunlin::test {
namespace {

TEST(Schedule, SizesFollowTheirFormulas) {
  const StepSchedule step("step", 2, 200, 1);
  Numbers sizes;
  for (const int k : {0, 59, 60, 119, 120, 159, 160}) sizes.push_back(step(k).size);
  EXPECT_THAT(sizes, Pointwise(DoubleNear(1e-15), {2.0, 2.0, 0.4, 0.4, 0.08, 0.08, 0.016}));
  EXPECT_EQ(step(60).previous_size, 2);
  EXPECT_EQ(StepSchedule("constant", 2, 10, 5)(9).size, 2);
  EXPECT_NEAR(StepSchedule("cosine", 2, 10, 5)(5).size, 1, 1e-15);
  EXPECT_NEAR(StepSchedule("diminishing", 3, 10, 4)(5).size, 2, 1e-15);
}

struct Counter : Iteration {
  std::int64_t steps = 0;
  std::int64_t fails_from = 1'000'000;
  std::int64_t converges_at = 1'000'000;

  void step(std::int64_t k) override {
    ++steps;
    if (k >= fails_from) throw Error(Status::diverged, "at " + std::to_string(k));
  }
  bool converged() const override { return steps >= converges_at; }
  Metrics report(const Milestone& at) override { return {{"step", at.steps}}; }
  State state() override { return {}; }
  Identity identity() const override { return {}; }
};

TEST(AgentsSolver, TheEarliestFailureStopsAllAgentsSoonAndAtOneStep) {
  Agent agent(MPI_COMM_WORLD);
  const Communicator& comm = agent.comm();
  Counter counter;
  counter.fails_from = comm.rank() == comm.size() - 1 ? 21 : 22;
  EXPECT_EQ(
      message_of([&] { solve(comm, agent.gossip(), counter, {1000, 1000}, {}); }, Status::diverged),
      "at 21");
  EXPECT_LE(counter.steps, 22 + 2 * 64);
  EXPECT_EQ(comm.mean(static_cast<double>(counter.steps)), counter.steps);
}

TEST(AgentsSolver, ItStopsWhenTheLastAgentHasConverged) {
  Agent agent(MPI_COMM_WORLD);
  const Communicator& comm = agent.comm();
  Counter counter;
  counter.converges_at = 3 + comm.rank();
  const Outcome outcome = solve(comm, agent.gossip(), counter, {100}, {});
  EXPECT_TRUE(outcome.converged);
  EXPECT_EQ(outcome.steps, 2 + comm.size());
}

TEST(AgentsSolver, ItReportsAtTheEndAndSharesAnObserversError) {
  Agent agent(MPI_COMM_WORLD);
  const Communicator& comm = agent.comm();
  Counter counter;
  Numbers reported;
  const Observer observer{.on_report = [&](const Metrics& row) {
    reported.push_back(find_metric(row, "step").value_or(0));
    if (comm.is_root() && reported.size() == 3) throw std::runtime_error("no room");
  }};
  EXPECT_EQ(
      message_of([&] { solve(comm, agent.gossip(), counter, {25, 10}, observer); }, Status::failed),
      "no room");
  EXPECT_THAT(reported, ElementsAre(10, 20, 25));
}

}  // namespace
}  // namespace dunlin::test
