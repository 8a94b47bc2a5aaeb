#include "io/table_plan.hpp"

#include "base/choice.hpp"
#include "io/text.hpp"

#include <map>
#include <set>

namespace dunlin {
namespace {

using Role = ColumnReader::Role;

/// The names of a file's columns, all different.
class ColumnNames {
 public:
  ColumnNames(const TableLayout& layout, std::string file) : file_(std::move(file)) {
    for (std::size_t j = 0; j < layout.width; ++j) {
      const auto given = tidy_text(layout.header.empty() ? "" : layout.header[j]);
      if (!given) refuse("the header of {} is not UTF-8 text; {}", file_, save_as_utf8);
      std::string name = given->empty() ? fmt::format("column {}", j + 1) : *given;
      while (!exact_.emplace(name, j).second) name += fmt::format(" (column {})", j + 1);
      loose_.emplace(name_key(name), j);
      names_.push_back(name);
    }
  }

  const std::string& operator[](std::size_t j) const { return names_[j]; }

  /// In any letter case and punctuation, if that leaves no doubt.
  std::optional<std::size_t> find(const std::string& name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    const std::string key = name_key(name);
    if (key.empty() || loose_.count(key) != 1) return std::nullopt;
    return loose_.find(key)->second;
  }

  /// By name, or by number from 1.
  std::size_t choose(std::string_view option, const std::string& word) const {
    const auto number = parse_number<std::size_t>(word);
    if (const auto found = find(word); found && (!number || names_[*found] == word)) return *found;
    if (number && *number >= 1 && *number <= names_.size()) return *number - 1;
    refuse("--{} {}: {} has no such column; it has {}", option, word, file_, excerpts(names_));
  }

  std::set<std::size_t> choose_all(std::string_view option, const std::string& words) const {
    if (exact_.contains(words)) return {exact_.at(words)};
    std::set<std::size_t> chosen;
    for (const std::string& word : listed_words(words)) chosen.insert(choose(option, word));
    return chosen;
  }

 private:
  std::string file_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> exact_;
  std::multimap<std::string, std::size_t> loose_;
};

/// The row names of R and pandas, or a key. A model would learn the order of the file from them.
bool is_identifier(const TableLayout& layout, std::size_t j) {
  if (layout.header.empty()) return false;
  const std::string& name = layout.header[j];
  const std::string key = name_key(name);
  if (key == "id" || key == "unnamed0" || key == "rownames") return true;
  const bool row_names = j == 0 && key.empty();
  const bool counter = key == "index" || name.ends_with("Id") || name.ends_with("ID") ||
                       name.ends_with("_id") || name.ends_with(" id");
  if (!row_names && !counter) return false;
  std::set<std::string_view> seen;
  double last = -HUGE_VAL;
  return std::ranges::all_of(layout.rows, [&](const SampleRow& row) {
    const auto number = parse_number<double>(row.cell(j));
    if (number && *number != std::floor(*number)) return false;
    if (row_names) return seen.insert(row.cell(j)).second;
    return number && std::exchange(last, *number) < *number;
  });
}

TablePlan plan_afresh(const ImportRequest& request, TableLayout& layout, const ColumnNames& names) {
  const auto ignored = names.choose_all("ignore", request.ignore);
  const auto categorical = names.choose_all("categorical", request.categorical);
  const auto kept = names.choose_all("keep", request.keep);
  TablePlan plan{{.named = !layout.header.empty()}};
  std::optional<std::size_t>& label = plan.columns.label;
  if (!request.label.empty()) label = names.choose("label", request.label);
  for (std::size_t j = 0; j < layout.width; ++j) {
    plan.columns.table.push_back({.name = names[j]});
    const bool wanted = j == label || kept.contains(j) || categorical.contains(j);
    if (j != label && (ignored.contains(j) || (!wanted && is_identifier(layout, j)))) {
      plan.columns.table[j].kind = Column::Kind::unused;
      if (ignored.contains(j)) continue;
      layout.remarks.push_back(
          fmt::format("left out the identifier {} (--keep keeps it)", excerpt(names[j])));
      continue;
    }
    const Role role = wanted ? Role::label : Role::feature;
    plan.sources.push_back({j, j, categorical.contains(j) ? Role::categories : role});
  }
  // Of an array, only the number of features is known, so a column more is the label.
  const bool all_features = request.like && plan.sources.size() == request.like->features;
  if (!label && !request.no_label && !all_features && !plan.sources.empty()) {
    label = plan.sources.back().column;
    if (plan.sources.back().role == Role::feature) plan.sources.back().role = Role::label;
  }
  if (request.like && request.no_label && plan.sources.size() == request.like->features + 1) {
    plan.columns.table[plan.sources.back().column].kind = Column::Kind::unused;
    plan.sources.pop_back();
  }
  for (TablePlan::Source& source : plan.sources) {
    if (request.like && source.column != label) source.role = Role::known;
  }
  return plan;
}

/// For each column of `like`, the file's if it has one.
std::vector<std::optional<std::size_t>> match_columns(const ImportRequest& request,
                                                      const Columns& like, TableLayout& layout,
                                                      const ColumnNames& names) {
  std::vector<std::optional<std::size_t>> cells(like.table.size());
  if (like.named && !layout.header.empty()) {
    std::vector<std::string> lacking;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      cells[k] = names.find(like.table[k].name);
      if (!cells[k] && like.is_feature(k)) lacking.push_back(like.table[k].name);
    }
    if (lacking.empty()) return cells;
    refuse("{} lacks columns that the training data had: {}", request.input.string(),
           excerpts(lacking));
  }
  const bool unlabelled = like.label && layout.width + 1 == cells.size();
  if (layout.width != cells.size() && !unlabelled) {
    refuse("{} has {} columns, and the training data had {}{}", request.input.string(),
           layout.width, cells.size(), like.label ? " with its label" : "");
  }
  for (std::size_t k = 0, j = 0; k < cells.size(); ++k) {
    if (!unlabelled || k != like.label) cells[k] = j++;
  }
  if (like.named) layout.remarks.emplace_back("matched the columns by place, for want of a header");
  return cells;
}

TablePlan plan_like(const ImportRequest& request, const Columns& like, TableLayout& layout,
                    const ColumnNames& names) {
  if (!request.ignore.empty() || !request.categorical.empty() || !request.keep.empty()) {
    refuse(
        "the training table decides the columns, so --ignore, --categorical and --keep do not "
        "apply; other columns are passed over, and --no-label leaves the labels out");
  }
  TablePlan plan{.columns = like, .fixed = true};
  auto cells = match_columns(request, like, layout, names);
  if (!request.label.empty()) {
    if (!like.label) refuse("--label does not apply, since the training data had no label");
    cells[*like.label] = names.choose("label", request.label);
  }
  std::set<std::size_t> taken;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const std::optional<std::size_t> cell = cells[k];
    if (!cell || !(like.is_feature(k) || (k == like.label && !request.no_label))) continue;
    if (!taken.insert(*cell).second) {
      refuse("{} of {} would stand for two columns of the training data", excerpt(names[*cell]),
             request.input.string());
    }
    plan.sources.push_back({k, *cell, Role::known});
  }
  return plan;
}

}  // namespace

std::vector<std::string> listed_words(std::string_view option) {
  std::vector<std::string> words;
  while (!option.empty()) {
    const std::size_t length = std::min(option.find_first_of(",\n"), option.size());
    words.emplace_back(trimmed(option.substr(0, length)));
    option.remove_prefix(std::min(length + 1, option.size()));
  }
  return words;
}

TablePlan plan_table(const ImportRequest& request, TableLayout& layout) {
  if (request.no_label && !request.label.empty()) refuse("give --label or --no-label, not both");
  const ColumnNames names(layout, request.input);
  return request.like && !request.like->table.empty()
             ? plan_like(request, *request.like, layout, names)
             : plan_afresh(request, layout, names);
}

}  // namespace dunlin
