// libFuzzer's entry to the parsers that Dunlin has of its own. $DUNLIN_PARSER names one. Whatever
// the bytes, it must give a result that makes sense, or a refusal. run.sh builds and runs this.

#include "base/choice.hpp"
#include "io/graph_file.hpp"
#include "io/importer.hpp"
#include "io/npy_header.hpp"
#include "io/parsed_table.hpp"

#include <cmath>
#include <cstdlib>
#include <fstream>

namespace dunlin {
namespace {

void expect(bool holds) {
  if (!holds) std::abort();
}

Path saved(std::string_view bytes, const Path& name = "input") {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

/// Imports it, and then again like itself.
template <auto import>
void import_twice(ImportRequest request, const std::string& values) {
  for (int pass = 0; pass < 2; ++pass) {
    hdf5::Writer out("out.h5");
    import(request, out);
    const hdf5::Reader file(out.close().path());
    for (const double value : file.open(values).read_all<double>()) expect(!std::isnan(value));
    request.like = read_columns(file);
    expect(request.like.has_value());
  }
}

void table(std::string_view bytes) {
  const char* rules[] = {"", "drop", "mean", "zero"};
  const ImportRequest request{
      .input = saved(bytes), .no_label = bytes.size() % 5 == 0, .missing = rules[bytes.size() % 4]};
  // HDF5 takes longer than the parser, so most inputs go without it.
  if (bytes.size() % 7 == 0) return import_twice<import_table>(request, "x");
  parse_table(request, "out.h5");
}

void libsvm(std::string_view bytes) {
  looks_like_libsvm(saved(bytes));
  import_twice<import_libsvm>({.input = "input"}, "x/data");
}

void graph(std::string_view bytes) {
  const EdgeTable edges = parse_graph(bytes, "input");
  for (const EdgeTable::Entry& entry : edges.entries) {
    expect(std::min(entry.row, entry.column) >= 0 && std::isfinite(entry.value));
    expect(std::max(entry.row, entry.column) < std::ssize(edges.nodes));
  }
}

/// The samples, and after "labels" their labels.
void idx(std::string_view bytes) {
  constexpr std::string_view marker = "labels";
  const std::size_t end = bytes.find(marker);
  ImportRequest request{saved(bytes.substr(0, end))};
  if (end != std::string_view::npos) request.labels = saved(bytes.substr(end + marker.size()), "y");
  hdf5::Writer out("out.h5");
  import_idx(request, out);
}

void cifar(std::string_view bytes) {
  const bool archive = bytes.starts_with("PK") || bytes.find("ustar") != std::string_view::npos;
  hdf5::Writer out("out.h5");
  import_cifar({.input = saved(bytes, archive ? "input.tar" : "input.bin"),
                .part = archive ? "test" : "",
                .label = bytes.ends_with('c') ? "coarse" : ""},
               out);
}

void npy(std::string_view bytes) { parse_npy_header(bytes, "input"); }

}  // namespace
}  // namespace dunlin

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace dunlin;
  static const auto parser =
      choose<void (*)(std::string_view)>("parser", std::getenv("DUNLIN_PARSER"),
                                         {{"table", table},
                                          {"libsvm", libsvm},
                                          {"graph", graph},
                                          {"idx", idx},
                                          {"cifar", cifar},
                                          {"npy", npy}});
  try {
    parser({bytes, size});
  } catch (const Error& error) {
    expect(error.status() == Status::bad_input);
  }
  return 0;
}
