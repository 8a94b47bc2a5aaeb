#include "api/sparse_data.hpp"

#include "base/choice.hpp"
#include "comm/shard_memory.hpp"
#include "data/sparse.hpp"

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

}  // namespace dunlin
