#include <dunlin/dunlin.h>
#include <dunlin/dunlin.hpp>

#include "support/files.hpp"
#include "support/testing.hpp"

namespace dunlin::test {
namespace {

class AgentsC : public testing::Test {
 public:
  AgentsC() {
    EXPECT_EQ(dunlin_agent_create(MPI_COMM_WORLD, "--topology=path --precision f64", &agent), 0);
    EXPECT_EQ(dunlin_solver_create(agent, &solver), 0);
  }

  ~AgentsC() override {
    dunlin_agent_destroy(&agent);
    dunlin_solver_destroy(&solver);
  }

  static std::string message(int status, int expected = DUNLIN_BAD_INPUT) {
    EXPECT_EQ(status, expected);
    return dunlin_last_error();
  }

  Numbers array(const char* name) const {
    const double* values = nullptr;
    std::size_t rows = 0;
    std::size_t columns = 0;
    EXPECT_EQ(dunlin_solver_array(solver, name, &values, &rows, &columns), 0);
    return {values, values + rows * columns};
  }

  /// `user` is this test.
  static int pull(const void* x, void* g, double* value, std::int64_t step, void* user) {
    const auto& test = *static_cast<AgentsC*>(user);
    *value = *static_cast<double*>(g) += *static_cast<const double*>(x) - test.rank;
    return test.last && step == test.fails_at ? -3 : 0;
  }

  int minimize_in_c(const std::string& options, double& x) {
    return dunlin_minimize(solver, options.c_str(), DUNLIN_DOUBLE, &x, 1, pull, this);
  }

  Agent twin{MPI_COMM_WORLD, {.topology = "path", .precision = "f64"}};
  int rank = twin.comm().rank();
  bool last = rank == twin.comm().size() - 1;
  std::int64_t fails_at = -1;
  dunlin_agent* agent = nullptr;
  dunlin_solver* solver = nullptr;
};

TEST_F(AgentsC, TrainingAndLearningGiveTheBitsOfTheCxxInterface) {
  Random random = seeded(rank);
  const Numbers x = normals(30 * 16, random);
  const Numbers y = normals(30, random);
  ASSERT_EQ(dunlin_train(solver, "--hidden 3 2 --loss squared --steps 4 --shape 4 4 1 --augment",
                         DUNLIN_DOUBLE, x.data(), y.data(), 30, 16),
            0)
      << dunlin_last_error();
  const TrainResult model =
      Training(twin, {.hidden = {3, 2}, .loss = "squared", .steps = 4, .augment = true},
               {{4, 4, 1}, x, y})
          .run();
  EXPECT_EQ(array("parameters"), model.parameters);
  EXPECT_EQ(array("input_mean"), model.scaling.mean);
  double loss = 0;
  EXPECT_EQ(dunlin_solver_metric(solver, "train_loss", &loss), 0);
  EXPECT_EQ(loss, find_metric(model.summary, "train_loss"));

  const std::vector<float> floats(x.begin(), x.end());
  ASSERT_EQ(dunlin_learn(solver, "--iterations 2 --refine 0", DUNLIN_FLOAT, floats.data(), 120, 4),
            0);
  EXPECT_EQ(array("dictionary"),
            Learning(twin, {.iterations = 2, .refine = 0}, {{1, 1, 4}, floats}).run().dictionary);
  EXPECT_THAT(message(dunlin_solver_metric(solver, "train_loss", &loss)),
              HasSubstr("it has iterations, "));
}

TEST_F(AgentsC, OneRanksCodeReachesAll) {
  const std::string on_last = " on rank " + std::to_string(twin.comm().size() - 1);
  double x = 0;
  fails_at = 9;
  EXPECT_EQ(message(minimize_in_c("--step-size 0.1", x), DUNLIN_FAILED),
            "the subgradient returned -3" + on_last);
  fails_at = -1;
  const auto phi = [](double* /*y*/, std::size_t /*count*/, void* fails) {
    return *static_cast<bool*>(fails) ? 4 : 0;
  };
  dunlin_solver_set_phi(solver, phi, &last);
  EXPECT_EQ(message(minimize_in_c("--step-size 0.1", x), DUNLIN_FAILED),
            "the phi returned 4" + on_last);
  dunlin_solver_set_phi(solver, nullptr, nullptr);
  const auto observer = [](const dunlin_solver* /*solver*/, std::int64_t done, void* fails) {
    return *static_cast<bool*>(fails) ? static_cast<int>(done) : 0;
  };
  dunlin_solver_observe(solver, nullptr, observer, &last);
  EXPECT_EQ(message(minimize_in_c("--step-size 0.1", x), DUNLIN_FAILED),
            "the observer returned 10" + on_last);
}

TEST_F(AgentsC, OneRanksBadArgumentIsRefusedOnAll) {
  double x = 1;
  dunlin_stepper* stepper = nullptr;
  EXPECT_THAT(message(dunlin_stepper_create(agent, last ? "--methd dsgd" : "", &stepper)),
              AllOf(HasSubstr("--methd"), HasSubstr("a stepper takes --method, --momentum")));
  EXPECT_EQ(stepper, nullptr);
  EXPECT_THAT(message(dunlin_average(agent, last ? 0 : DUNLIN_DOUBLE, &x, 1)),
              HasSubstr("floats or doubles"));
  EXPECT_THAT(message(dunlin_average(agent, DUNLIN_DOUBLE, last ? nullptr : &x, 1)),
              HasSubstr("x must be"));
  EXPECT_THAT(message(minimize_in_c("", x)), HasSubstr("--step-size is required"));
  EXPECT_EQ(message(dunlin_minimize(solver, "--step-size 1", DUNLIN_DOUBLE, &x, 1,
                                    last ? nullptr : pull, this)),
            "the subgradient is null");
  EXPECT_THAT(message(dunlin_train(solver, "", DUNLIN_DOUBLE, &x, last ? nullptr : &x, 1, 1)),
              HasSubstr("needs one target"));
  EXPECT_THAT(message(dunlin_train(solver, "--shape 2 2 1", DUNLIN_DOUBLE, &x, &x, 1, 1)),
              HasSubstr("--shape needs"));
  EXPECT_THAT(message(dunlin_learn(solver, "", DUNLIN_DOUBLE, &x, 1, last ? 0 : 1)),
              HasSubstr("one shape"));
}

TEST_F(AgentsC, AStoppedSolveResumesToTheSameBits) {
  const TemporaryFolder folder;
  const std::string options = "--method dsgd-m --step-size 0.01 --steps 300 --report-every 50";
  const std::string with_folder =
      options + " --checkpoints '" + twin.comm().broadcast(folder / "a b") + "'";
  double whole = 5;
  ASSERT_EQ(minimize_in_c(options, whole), 0);
  const auto stops = [](const dunlin_solver* /*solver*/, std::int64_t /*done*/,
                        void* /*user*/) -> int { return DUNLIN_STOPPED; };
  dunlin_solver_observe(solver, nullptr, last ? +stops : nullptr, nullptr);
  double x = 5;
  EXPECT_THAT(message(minimize_in_c(with_folder, x), DUNLIN_STOPPED),
              HasSubstr("with a checkpoint"));
  dunlin_solver_observe(solver, nullptr, nullptr, nullptr);
  EXPECT_THAT(message(minimize_in_c(with_folder + " --momentum 0.5", x)), HasSubstr("another run"));
  x = -100;
  ASSERT_EQ(minimize_in_c(with_folder, x), 0);
  EXPECT_EQ(x, whole);
}

TEST_F(AgentsC, OtherOptionsOverrideThePreset) {
  Random random = seeded(rank);
  const Numbers x = normals(32, random);
  const Numbers y{0, 1};
  ASSERT_EQ(dunlin_train(solver, "--model linear --steps 2 --preset paper --shape 4 4 1",
                         DUNLIN_DOUBLE, x.data(), y.data(), 2, 16),
            0)
      << dunlin_last_error();
  TrainOptions options = with_paper_protocol({});
  options.model = "linear";
  options.epochs = 2;
  EXPECT_EQ(array("parameters"), Training(twin, options, {{4, 4, 1}, x, y}).run().parameters);
}

}  // namespace
}  // namespace dunlin::test
