#include "api/sparse_data.hpp"

#include "backends/backend.hpp"
#include "base/choice.hpp"
#include "comm/shard_memory.hpp"
#include "data/sparse.hpp"
#include "nn/executor.hpp"
#include "nn/sparse_linear.hpp"

namespace dunlin {

bool takes_sparse(const Agent& agent, const TrainOptions& options) {
  return !options.own_network && lower_case(options.model) == "linear" &&
         lower_case(agent.options().device) == "cpu";
}

void require_dense(const Communicator& comm, Samples& samples) {
  if (!samples.sparse) return;
  require_shard_memory(
      comm, dense_bytes(samples),
      fmt::format("{} stays sparse only for --model linear on a CPU. With its zeros it",
                  samples.name));
  comm.together([&] { make_dense(samples); });
}

std::unique_ptr<Model> make_model(Agent& agent, const nn::Plan& plan, const Inputs& inputs,
                                  std::size_t batch) {
  if (inputs.samples.sparse)
    return std::make_unique<nn::SparseLinear>(plan, inputs, agent.device());
  return std::make_unique<nn::Executor>(plan, batch, agent.device(), agent.backend());
}

}  // namespace dunlin
