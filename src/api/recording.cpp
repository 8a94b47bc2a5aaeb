#include <dunlin/api/recording.hpp>

#include "api/option_tables.hpp"
#include "api/result_files.hpp"
#include "api/run_config.hpp"
#include "api/run_record.hpp"

namespace dunlin {
namespace {

/// A user's own part does not take the name of the built-in one that it replaces.
Settings settings_to_record(AgentOptions agent, TrainOptions options, const std::string& method) {
  if (options.own_network) options.model = "own";
  if (options.own_loss) options.loss = "own";
  if (options.own_method) options.method = "own";
  if (!method.empty()) options.method = method;
  return recorded_settings(
      joined({train_options(options), graph_options(agent), device_options(agent)}));
}

/// Samples from a file have its name, which the commands record as an absolute path.
std::string origin_of(const Samples& samples) {
  std::error_code ignored;
  const bool is_file = std::filesystem::exists(samples.name, ignored);
  return is_file ? std::filesystem::absolute(samples.name).string() : samples.name;
}

/// Collective.
TrainResult run_in_folder(Agent& agent, Training& training, const Path& out, const Claim& claim,
                          const Observer& observer) {
  RunRecord record(agent.comm(), out, [&] { return claim; });
  if (record.has_finished()) {
    refuse("{} holds a finished run; choose another --out, or add --overwrite", out.string());
  }
  record.begin(/*resumes=*/false);
  const TrainOptions options = training.options();
  try {
    TrainResult result = std::move(training).run(record.recording(observer));
    agent.comm().on_root([&] {
      hdf5::Writer file(result_path(out));
      write_model(file, options, result, stored_type(agent));
      file.commit();
    });
    record.finish(result.summary);
    return result;
  } catch (const Error& error) {
    record.note(error);
    throw;
  }
}

}  // namespace

TrainResult record_training(Agent& agent, const RecordOptions& record, TrainOptions options,
                            Samples data, std::optional<Samples> test, const Observer& observer) {
  const Communicator& comm = agent.comm();
  comm.require_same({"--out " + record.out, test ? "its test data" : "no test data"});
  if (record.out.empty()) refuse("--out is required");
  Claim claim;
  claim.free = free_options();
  claim.overwrite = record.overwrite;
  Settings inputs{{"data", origin_of(data)}};
  claim.config.run["training-data"] = describe_data(comm, data);
  if (test) {
    inputs["test"] = origin_of(*test);
    claim.config.run["test-data"] = describe_data(comm, *test);
  }
  const Settings given = settings_to_record(agent.options(), options, record.method);
  Training training(agent, std::move(options), std::move(data), std::move(test));
  claim.config.options = settings_to_record(agent.options(), training.options(), record.method);
  describe_run("train", agent, given, claim.config);
  claim.config.options.merge(inputs);
  return run_in_folder(agent, training, record.out, claim, observer);
}

}  // namespace dunlin
