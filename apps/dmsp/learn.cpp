#include <dunlin/api/learning.hpp>

#include "api/result_files.hpp"
#include "common/job.hpp"
#include "dictionary/picture.hpp"
#include "dmsp/commands.hpp"
#include "io/png_writer.hpp"

namespace dunlin::app {
namespace {

/// What a user should know before trusting the atoms.
void qualify(Job& job, const Metrics& summary) {
  const auto figure = [&](std::string_view name) { return find_metric(summary, name); };
  const double atoms = *figure("atoms");
  if (atoms < figure("features"))
    job.warn(
        fmt::format("The samples vary in only {} of {} directions.", atoms, *figure("features")));
  if (figure("outliers") > 0)
    job.warn(
        fmt::format("Outliers left out: {}. --keep-outliers takes them in.", *figure("outliers")));
  if (figure("converged") == 0)
    job.warn("It has not converged: the atoms were still moving, or the agents differ.");
  if (figure("threshold") > 0.1) {
    job.warn(fmt::format(
        "Codes under {:.2g} deviations were taken for noise, so the dictionary is not exact.",
        *figure("threshold")));
  }
}

}  // namespace

void learn(const Arguments& arguments) {
  LearnOptions options;
  Job job("learn", learn_options(options));
  job.parse(arguments);

  Samples data = job.load("samples", job.source().path, /*with_targets=*/false);
  const Shape shape = data.shape;
  const std::size_t features = shape.size();
  std::vector<double> start;
  job.load_start(
      [&](const Path& path) { return std::span(start = read_dictionary(path, features)); });
  job.keep_earlier_choices();
  Learning learning(job.agent(), options, std::move(data),
                    load_true_dictionary(job.agent().comm(), job.source()), start);
  options = learning.options();
  if (!job.begin()) return;

  const LearnResult result = job.run(learning);
  qualify(job, result.summary);
  job.finish(result.summary,
             [&](hdf5::Writer& file) {
               write_dictionary(file, result, stored_type(job.agent()));
               write_png(picture_path(job.folder()),
                         dictionary::draw_atoms(result.dictionary, shape));
             },
             result.own_dictionary, {result.atoms, features});
}

}  // namespace dunlin::app
