#include "data/commands.hpp"

#include "base/choice.hpp"
#include "dictionary/synthetic.hpp"
#include "io/data_file.hpp"
#include "io/hdf5_writer.hpp"

namespace dunlin::app {
namespace {

struct Recipe {
  std::size_t dimension = 50;
  std::size_t samples = 20'000;
  double sparsity = 0.3;
  double condition = 1;
  double noise = 0;
  std::size_t classes = 0;
  std::uint64_t seed = 0;
};

void write_samples(const Recipe& recipe, hid_t type, hdf5::Writer& file) {
  using namespace dictionary;
  const auto n = static_cast<Eigen::Index>(recipe.dimension);
  const Matrix atoms = random_dictionary(n, recipe.condition, recipe.seed);
  file.write(dictionary_dataset, elements(atoms), {recipe.dimension, recipe.dimension});
  const hdf5::Array& x = file.create("x", type, {recipe.samples, recipe.dimension});
  const hdf5::Array* y =
      recipe.classes > 0 ? &file.create("y", H5T_NATIVE_INT32, {recipe.samples}) : nullptr;
  Random noise(recipe.seed, Stream::codes, 1);
  const std::size_t block_rows = rows_per_block(recipe.dimension * sizeof(double));
  for (std::size_t first = 0; first < recipe.samples; first += block_rows) {
    const Range rows = Range{0, recipe.samples}.piece(first, block_rows);
    const Matrix codes = random_codes(rows, n, recipe.sparsity, recipe.seed);
    Matrix samples = codes * atoms;
    if (recipe.noise > 0) samples += recipe.noise * gaussian(samples.rows(), n, noise);
    x.write(rows, H5T_NATIVE_DOUBLE, samples.data());
    if (y == nullptr) continue;
    std::vector<std::int32_t> labels;
    for (const auto& code : codes.rowwise()) {
      code.head(recipe.classes).cwiseAbs().maxCoeff(&labels.emplace_back());
    }
    y->write(rows, H5T_NATIVE_INT32, labels.data());
  }
}

}  // namespace

void synth(const Arguments& arguments) {
  Recipe recipe;
  std::string precision = "f64";
  std::string out;
  bool overwrite = false;
  parse(arguments,
        {option("dimension", "N", "features, and atoms", recipe.dimension),
         option("samples", "N", "how many to draw", recipe.samples),
         option("sparsity", "THETA", "the chance that a sample uses an atom", recipe.sparsity),
         option("condition", "K", "the dictionary's condition number; 1 is orthogonal",
                recipe.condition),
         option("noise", "SIGMA", "the deviation of Gaussian noise on every value", recipe.noise),
         option("classes", "K", "label a sample by the strongest of the first K atoms",
                recipe.classes),
         option("precision", "f32|f64", "how to store the samples", precision),
         option("seed", "N", "decides the dictionary and the samples", recipe.seed),
         option("out", "FILE", "the HDF5 file to write", out),
         flag("overwrite", "replace --out if it exists", overwrite)});
  require(out, "--out");
  require_range("dimension", recipe.dimension, 1, 8192);
  require_range("samples", recipe.samples, 1, 10'000'000'000);
  require_range("sparsity", recipe.sparsity, 1e-6, 1);
  require_range("condition", recipe.condition, 1, 1e8);
  require_range("noise", recipe.noise, 0, 1e30);
  require_range("classes", recipe.classes, 0, recipe.dimension);
  const auto type = choose<hid_t>("precision", precision,
                                  {{"f32", H5T_NATIVE_FLOAT}, {"f64", H5T_NATIVE_DOUBLE}});
  prepare_output(out, overwrite);
  hdf5::Writer file(out);
  write_samples(recipe, type, file);
  file.commit();
  fmt::print("{}: {} samples of {}, and their dictionary\n", out, recipe.samples, recipe.dimension);
}

}  // namespace dunlin::app
