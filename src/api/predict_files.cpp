#include "api/predict_files.hpp"

#include "api/sparse_data.hpp"
#include "api/training_data.hpp"
#include "base/deferred.hpp"
#include "base/fail.hpp"
#include "data/statistics.hpp"
#include "io/data_file.hpp"
#include "objective/evaluation.hpp"
#include "objective/targets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace dunlin {
namespace {

void softmax(std::span<double> z) {
  const double largest = std::ranges::max(z);
  double sum = 0;
  for (double& value : z) sum += value = std::exp(value - largest);
  for (double& value : z) value /= sum;
}

template <class T>
Samples read_as(const SampleArray& x, Range rows) {
  std::vector<T> values(rows.size * x.row_size());
  read_finite(x, rows, values.data());
  return {x.shape(), std::move(values)};
}

/// Converting bytes and floats to doubles would take as long as a small model.
Samples read_samples(const SampleArray& x, Range rows, const std::string& name) {
  const auto holds = [&](hid_t type) { return !x.sparse() && H5Tequal(x.type(), type) > 0; };
  Samples samples = holds(H5T_NATIVE_UINT8)   ? read_as<std::uint8_t>(x, rows)
                    : holds(H5T_NATIVE_FLOAT) ? read_as<float>(x, rows)
                                              : read_finite(x, rows);
  samples.name = name;
  return samples;
}

/// Turns blocks of a file into rows of the output, and keeps their score.
class BlockPredictor {
 public:
  BlockPredictor(Agent& agent, const SavedRun& run, std::string name, bool with_scores)
      : run_(run),
        name_(std::move(name)),
        scores_(with_scores ? score_names(run).size() : 0),
        takes_sparse_(takes_sparse(agent, run.options)),
        predictor_(agent, run.options, run.result) {}

  /// Before the file's first block.
  void begin(const DataFile& file) {
    require_samples_in_rows(file);
    label_names_ = file.label_names();
  }

  std::size_t width() const { return 1 + scores_; }
  const Score& score() const { return score_; }

  /// They do not depend on the ranks, and so neither does any rounding.
  std::vector<Range> blocks(const DataFile& file) const {
    const std::size_t outputs = count_outputs(run_.result.coding, loss_.task);
    const std::size_t numbers =
        (file.x.sparse() && takes_sparse_ ? 0 : file.shape.size() + run_.result.shape.size()) +
        outputs;
    const std::size_t size = std::clamp<std::size_t>(std::bit_floor((1 << 21) / numbers), 16, 4096);
    std::vector<Range> all;
    for (Range rest{0, file.x.rows()}; all.size() * size < rest.size;) {
      all.push_back(rest.piece(all.size() * size, size));
    }
    return all;
  }

  std::vector<double> rows(const DataFile& file, Range block) {
    auto [values, outputs] = predictor_(read_samples(file.x, block, name_));
    if (file.y) add_to_score(values, file, block);
    const std::size_t count = outputs.size() / block.size;
    if (const auto bad = first_not_finite(outputs)) {
      refuse("row {} of {} (counting from 0) is too large for the model",
             block.first + *bad / count, name_);
    }
    std::vector<double> cells;
    for (std::size_t i = 0; i < block.size; ++i) {
      const auto scores = std::span(outputs).subspan(i * count, scores_);
      if (scores_ > 0 && loss_.task == Loss::Task::classes) softmax(scores);
      cells.push_back(values[i]);
      cells.append_range(scores);
    }
    return cells;
  }

 private:
  /// Without labels, nothing in a matrix says which of its axes counts the samples.
  void require_samples_in_rows(const DataFile& file) const {
    const std::size_t features = run_.result.shape.size();
    const std::size_t found = file.shape.size();
    if (file.x.sparse() || file.x.rows() != features || found == features || found == 1) return;
    refuse(
        "{} has {} samples of size {}, but the model takes samples of size {}; if the samples are "
        "columns, add --transpose",
        name_, features, to_string(file.shape), to_string(run_.result.shape));
  }

  void add_to_score(std::span<const double> values, const DataFile& file, Range block) {
    const std::vector<double> stored = file.y->read(block);
    Samples labels{.shape = {}, .values = {}, .targets = stored, .label_names = label_names_};
    adopt_labels(labels, run_.result.label_names);
    for (std::size_t i = 0; i < block.size; ++i) {
      if (std::isfinite(stored[i])) score_.add(values[i], labels.targets[i]);
    }
  }

  const SavedRun& run_;
  std::string name_;
  std::size_t scores_;
  bool takes_sparse_;
  Predictor predictor_;
  Loss loss_ = loss_named(run_.options.loss);
  Score score_{loss_};
  std::vector<std::string> label_names_;  ///< of the present file
};

}  // namespace

std::vector<std::string> score_names(const SavedRun& run) {
  const Loss::Task task = loss_named(run.options.loss).task;
  if (task == Loss::Task::regression) refuse("--scores needs a classifier, not a regression");
  const Coding& coding = run.result.coding;
  std::vector<std::string> names;
  for (const double label : std::span(coding.classes).last(count_outputs(coding, task))) {
    names.push_back((task == Loss::Task::classes ? "probability_" : "score_") +
                    label_text(label, run.result.label_names));
  }
  return names;
}

Metrics predict_files(Agent& agent, const SavedRun& run, const DataSource& source,
                      const std::string& name, bool with_scores, PredictionsFile* out) {
  const Communicator& comm = agent.comm();
  std::optional<BlockPredictor> predictor;
  comm.together([&] { predictor.emplace(agent, run, name, with_scores); });
  std::int64_t count = 0;
  std::vector<Path> paths;
  comm.together([&] { paths = list_data_files(source.path); });
  if (const auto files = static_cast<double>(paths.size()); comm.min(files) != comm.max(files)) {
    refuse("the ranks see different shards in {}", name);
  }
  for (const Path& path : paths) {
    std::optional<DataFile> file;
    comm.together([&] { predictor->begin(file.emplace(path, source)); });
    count += static_cast<std::int64_t>(file->x.rows());
    const std::vector<Range> blocks = predictor->blocks(*file);
    for (std::size_t first = 0; first < blocks.size(); first += comm.size()) {
      const int busy = static_cast<int>(Range{0, blocks.size()}.piece(first, comm.size()).size);
      std::vector<double> own;
      comm.together([&] {
        if (comm.rank() < busy) own = predictor->rows(*file, blocks[first + comm.rank()]);
      });
      DeferredError writing;
      for (int rank = 0; rank < busy; ++rank) {
        std::vector<double> rows(comm.is_root() ? blocks[first + rank].size * predictor->width()
                                                : 0);
        comm.send_to_root(rank, own, rows);
        if (comm.is_root()) writing.attempt([&] { out->append(rows); });
      }
      comm.together([&] { writing.rethrow(); });
    }
  }
  if (count == 0) refuse("{} holds no samples", name);
  Metrics summary = predictor->score().total(comm);
  summary.insert(summary.begin(), {"samples", count});
  return summary;
}

}  // namespace dunlin
