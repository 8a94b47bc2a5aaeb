#include "common/source_options.hpp"

namespace dunlin::app {

Options source_options(ImportRequest& r) {
  return {
      option("label", "COLUMN",
             "a table's label, by name or number (by default the last column); of CIFAR-100, fine "
             "or coarse",
             r.label),
      flag("no-label", "the samples have no labels", r.no_label),
      option("missing", "drop|mean|zero", "what to do about missing cells", r.missing),
      option("na", "WORD,...", "more words that stand for a missing cell", r.na),
      option("ignore", "COLUMN,...", "columns to leave out", r.ignore),
      option("categorical", "COLUMN,...", "columns whose every value is a category", r.categorical),
      option("keep", "COLUMN,...", "columns that only look like identifiers", r.keep),
      option("separator", "CHARACTER", "between cells; also tab or space", r.separator),
      option("decimal", "point|comma", "the decimal mark", r.decimal),
      option("dates", "dmy|mdy", "the order in dates such as 01/02/2024", r.dates),
      option("header", "LINE|none", "the line that names the columns", r.header),
      option("x", "NAME", "the array that holds the samples", r.x),
      option("y", "NAME", "the array of labels or targets", r.y),
      flag("transpose", "the array's last axis counts the samples", r.transpose),
      option("part", "train|test", "the part of CIFAR to take", r.part)};
}

Options staging_options(ImportRequest& r) {
  Options options = source_options(r);
  std::erase_if(options, [](const Option& option) { return option.name == "missing"; });
  for (Option& option : options) {
    // The training data has decided the kinds of the columns, and a training table also their
    // choice.
    if (option.name == "categorical") option.help.clear();
    if (option.name == "ignore" || option.name == "keep")
      option.help += ", unless the run learned from a table";
  }
  options.push_back(option("missing", "mean|zero", "what fills missing cells", r.missing));
  return options;
}

}  // namespace dunlin::app
