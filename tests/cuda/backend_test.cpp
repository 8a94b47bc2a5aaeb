#include <dunlin/api/buffer.hpp>
#include <dunlin/api/learning.hpp>
#include <dunlin/api/training.hpp>
#include <dunlin/comm/request.hpp>

#include "conformance/device_under_test.hpp"
#include "cuda/stand_in.hpp"
#include "gossip/consensus.hpp"
#include "nn/executor.hpp"
#include "support/files.hpp"

namespace dunlin::test {
namespace {

using namespace nn;
using stand_in::machine;

class StandIn : public testing::Test {
 protected:
  void TearDown() override { machine() = {}; }
};
using AgentsStandIn = StandIn;

Network small_resnet(std::size_t outputs) {
  return {Convolution{8},
          BatchNorm{},
          Relu{},
          Residual{{Convolution{8, 3, 2, false}, BatchNorm{}}, {Convolution{8, 1, 2}, BatchNorm{}}},
          Relu{},
          AveragePool{},
          Dense{outputs}};
}

Samples small_images(const Agent& agent) {
  Random random = seeded(agent.comm().rank());
  Samples images{{4, 4, 2}, normals(11 * 32, random)};
  for (int i = 0; i < 11; ++i) images.targets.push_back(i % 3);
  return images;
}

TrainResult train(const AgentOptions& where, TrainOptions options, const Observer& observer = {},
                  const CheckpointOptions& checkpoints = {}) {
  Agent agent(MPI_COMM_WORLD, where);
  options.own_network = small_resnet;
  options.steps = 6;
  options.batch = 4;
  options.step_size = 0.02;
  options.weight_decay = 0.01;
  options.augment = true;
  return Training(agent, options, small_images(agent), small_images(agent))
      .run(observer, checkpoints);
}

AgentOptions in_f64(const char* device, const char* topology = "ring") {
  return {.topology = topology, .precision = "f64", .device = device, .threads = 1};
}

TEST_F(StandIn, WhatTheMachineLacksIsRefused) {
  const auto refusal = [](Precision precision) {
    return message_of([&] { Vector(*make_backend("cuda", precision, 1), 1 << 29); });
  };
  EXPECT_THAT(refusal(Precision::f32), HasSubstr("no room for another 2.15 GB"));
  machine().generation = 7;
  EXPECT_THAT(refusal(Precision::bf16), HasSubstr("compute capability 8.0"));
  machine().occupied = true;
  EXPECT_THAT(refusal(Precision::f32), HasSubstr("no GPU"));
  machine() = {.gpus = 0};
  EXPECT_THAT(refusal(Precision::f32), HasSubstr("no GPU"));
}

TEST_F(StandIn, AFunctionOfSpansIsRefusedDeviceMemory) {
  const auto device = make_backend("cuda", Precision::f32, 1);
  Vector x(*device, 1);
  auto function = [](auto /*x*/, auto /*g*/, Step /*k*/) { return 0.0; };
  HostObjective<float, decltype(function)> objective(function);
  EXPECT_THAT(message_of([&] { objective.subgradient(x, {}, x); }), HasSubstr("on the host"));
}

TEST_F(StandIn, MessagesAreTheCpusOwn) {
  Random random = seeded(1);
  Numbers values = normals(1100, random);
  for (double& value : values) value = std::round(value * 4096) / 4096;
  for (const Codec codec : {Codec{}, {Codec::Kind::sign}, {Codec::Kind::top_k, 9}}) {
    const auto message = [&](const char* name) {
      const auto device = make_backend(name, Precision::f32, 1);
      std::vector<std::uint32_t> words(codec.words(values.size()));
      device->encode(codec, filled(*device, values), words);
      return words;
    };
    EXPECT_EQ(message("cuda"), message("cpu"));
  }
}

TEST_F(StandIn, TheCheckAtTheStartPassesTheModelsInEveryPrecision) {
  for (const Precision precision : {Precision::f32, Precision::f64, Precision::bf16}) {
    const auto device = make_backend("cuda", precision, 1);
    for (const char* name : {"linear", "mlp", "cnn", "resnet20"}) {
      const Network network = network_named(name, 1, std::vector<std::size_t>{32, 1});
      EXPECT_NO_THROW(Executor(make_plan(network, {6, 5, 3}), 1, *device, *device)) << name;
    }
  }
}

TEST_F(StandIn, TheCheckAtTheStartRefusesAWrongLibrary) {
  const auto refusal = [](const char* precision) {
    return message_of([&] { train({.precision = precision, .device = "cuda"}, {}); });
  };
  machine().gradient_error = 0.1;
  EXPECT_THAT(refusal("bf16"), HasSubstr("disagree on a gradient of operation 3"));
  machine().product_error = 1e-3;
  EXPECT_THAT(refusal("f32"), HasSubstr("disagree on a dictionary's gradient"));
}

TEST_F(StandIn, WithoutAnEngineConvolutionsAreProducts) {
  const Numbers with = train({.device = "cuda"}, {}).parameters;
  EXPECT_GT(machine().convolutions, 0);
  machine() = {.has_engines = false};
  EXPECT_LT(relative_error(train({.device = "cuda"}, {}).parameters, with), 1e-5);
  EXPECT_EQ(machine().convolutions, 0);
}

TEST_F(StandIn, AStepAllocatesNothingAndWaitsOnlyForItsOutputsAndPenalty) {
  std::vector<stand_in::Machine> after;
  train({.precision = "bf16", .device = "cuda"}, {},
        {.on_step = [&](auto /*done*/, auto /*total*/) { after.push_back(machine()); }});
  EXPECT_EQ(after[3].allocations, after[2].allocations);
  EXPECT_EQ(after[3].waits - after[2].waits, 2);
}

TEST_F(AgentsStandIn, EachRankTakesTheGpuOfItsPlaceOnTheNode) {
  const Agent agent(MPI_COMM_WORLD, {.device = "cuda"});
  EXPECT_EQ(machine().current_gpu, agent.comm().rank() % 2);
}

TEST_F(AgentsStandIn, EveryMethodAndKindOfGossipGivesTheCpusResult) {
  const auto expect_same = [](const TrainOptions& options, const char* topology) {
    const TrainResult found = train(in_f64("cuda", topology), options);
    const TrainResult truth = train(in_f64("cpu", topology), options);
    EXPECT_LT(relative_error(found.own_parameters, truth.own_parameters), 1e-7) << options.method;
    EXPECT_LT(relative_error(found.statistics, truth.statistics), 1e-7) << options.method;
  };
  for (const std::string& method : method_names()) {
    // The biases before a batch norm have a subgradient of 0, whose sign is that of its rounding.
    if (method != "dsignsgd") expect_same({.method = method}, "star");
  }
  expect_same({.method = "push-sum", .gossip = {.rounds = 2, .local_steps = 2}}, "one-peer");
  expect_same({.gossip = {.rounds = 3, .chebyshev = true}}, "path");
  expect_same({.gossip = {.compress = "top-k:0.3"}}, "ring");
}

TEST_F(AgentsStandIn, ExchangesEndWhileTheDeviceComputesAndInTheOrderOfTheirStart) {
  const bool odd = Communicator(MPI_COMM_WORLD).rank() % 2 == 1;
  Agent agent(MPI_COMM_WORLD, {.topology = "complete", .device = odd ? "cpu" : "cuda"});
  const double rank = agent.comm().rank();
  const double mean = (agent.comm().size() - 1) / 2.0;
  Gossip compressing(agent.gossip(), {.compress = "bf16"});
  // Among many agents two chunks would go in legs, of which only the first travels unattended.
  const std::size_t size = agent.comm().size() <= 5 ? 1'100'000 : 500'000;
  Vector large = filled(agent.device(), Numbers(size, rank));
  Vector small = filled(agent.device(), {10 * rank});
  Channel first(agent.gossip(), large);
  Channel second(compressing, small);
  large = 2 * large;
  auto mixed_large = first.start(large, 0);
  auto mixed_small = second.start(small, 0);
  // The root waits for nothing until the others have all that they need from it.
  Request barrier;
  if (agent.comm().is_root()) {
    MPI_Ibarrier(MPI_COMM_WORLD, barrier.handle());
    while (!barrier.advance()) agent.device().background().attend();
  }
  large = mixed_large.wait();
  small = mixed_small.wait();
  if (!agent.comm().is_root()) MPI_Ibarrier(MPI_COMM_WORLD, barrier.handle());
  barrier.wait();
  EXPECT_LT(relative_error(large.to_host(), Numbers(large.size(), 2 * mean)), 1e-6);
  EXPECT_NEAR(small.to_host()[0], 10 * mean, 1e-4);
}

TEST_F(AgentsStandIn, ACheckpointMovesBetweenDevices) {
  const TemporaryFolder own;
  const CheckpointOptions checkpoints{Communicator(MPI_COMM_WORLD).broadcast(own / "run"), 1};
  const TrainOptions options{.method = "dsgd-m"};
  std::int64_t done = 0;
  for (const char* device : {"cuda", "cpu"}) {
    const Observer observer{.on_step = [&](auto steps, auto /*total*/) { done = steps; },
                            .should_stop = [&, from = done] { return done >= from + 2; }};
    message_of([&] { train(in_f64(device), options, observer, checkpoints); }, Status::stopped);
  }
  EXPECT_EQ(done, 4);
  EXPECT_LT(relative_error(train(in_f64("cuda"), options, {}, checkpoints).parameters,
                           train(in_f64("cpu"), options).parameters),
            1e-10);
}

TEST_F(AgentsStandIn, AGpuThatFailsEndsTheRunOnEveryRank) {
  const bool fails = Communicator(MPI_COMM_WORLD).is_root();
  const Observer observer{
      .on_step = [&](auto done, auto /*total*/) { machine().failed = fails && done >= 3; }};
  for (const std::string& method : method_names()) {
    EXPECT_THAT(
        message_of([&] { train(in_f64("cuda"), {.method = method}, observer); }, Status::failed),
        HasSubstr("the GPU failed; CUDA says: a launch failed"));
    machine() = {};
  }
}

TEST_F(AgentsStandIn, SoDoesOneThatFailsBeforeTheFirstStepOrInAReport) {
  const bool fails = Communicator(MPI_COMM_WORLD).is_root();
  const auto expect_end = [](const TrainOptions& options, const Observer& observer) {
    EXPECT_THAT(message_of([&] { train(in_f64("cuda"), options, observer); }, Status::failed),
                HasSubstr("a launch failed"));
    machine() = {};
  };
  const Observer at_first{.on_start = [&](auto&&... /*all*/) { machine().failed = fails; }};
  expect_end({.method = "all-reduce"}, at_first);
  expect_end({.gossip = {.compress = "bf16"}}, at_first);
  expect_end({}, {.on_report = [&](const Metrics& row) {
               machine().failed = fails && find_metric(row, "step") == 6;
             }});

  Agent agent(MPI_COMM_WORLD, {.device = "cuda"});
  Vector x(agent.device(), 3);
  machine().failed = fails;
  message_of([&] { measure_consensus(agent.comm(), x, x); }, Status::failed);
}

TEST_F(AgentsStandIn, SoDoesOneThatFailsWhileADictionaryIsLearned) {
  for (const std::string& method : dictionary_method_names()) {
    Agent agent(MPI_COMM_WORLD, in_f64("cuda"));
    Random random = seeded(agent.comm().rank());
    const Observer observer{
        .on_report = [&](const Metrics& /*row*/) { machine().failed = agent.comm().is_root(); }};
    Learning learning(agent, {.method = method, .iterations = 4},
                      {{.channels = 5}, normals(100 * 5, random)});
    EXPECT_THAT(message_of([&] { std::move(learning).run(observer); }, Status::failed),
                HasSubstr("a launch failed"));
    machine() = {};
  }
}

TEST_F(AgentsStandIn, NoRoomForAMessageStillServesTheNeighbours) {
  Agent agent(MPI_COMM_WORLD, {.device = "cuda"});
  Gossip compressing(agent.gossip(), {.compress = "bf16"});
  Vector z(agent.device(), 100'000);
  Channel channel(compressing, z);
  if (agent.comm().is_root()) machine().largest_allocation = 0;
  z = channel.mix(z, 0);
  EXPECT_THAT(message_of([&] { agent.comm().together([&] { norm(z); }); }, Status::failed),
              HasSubstr("no room"));
}

TEST_F(AgentsStandIn, DictionariesAreTheCpus) {
  const auto learn = [](const char* device) {
    Agent agent(MPI_COMM_WORLD, in_f64(device));
    Random random = seeded(agent.comm().rank());
    Numbers values = normals(300 * 5, random);
    for (double& value : values) value *= random.below(3) == 0 ? 1 : 0.01;
    return Learning(agent, {.iterations = 8, .refine = 3}, {{.channels = 5}, values}).run();
  };
  EXPECT_LT(relative_error(learn("cuda").dictionary, learn("cpu").dictionary), 1e-9);
}

}  // namespace
}  // namespace dunlin::test
