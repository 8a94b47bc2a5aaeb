#include "io/columns.hpp"

#include "base/choice.hpp"

#include <array>

namespace dunlin {
namespace {

constexpr std::array<std::string_view, 4> kind_names{"number", "date", "category", "unused"};

/// Takes a stored list apart again.
template <class T>
class StoredList {
 public:
  StoredList(const hdf5::Reader& file, const std::string& name) : name_("columns/" + name) {
    if (!file.has(name_)) return;
    const hdf5::Array array = file.open(name_);
    name_ = array.name();
    if constexpr (std::is_same_v<T, std::string>) {
      items_ = array.read_strings();
    } else {
      items_ = array.read_all<T>();
    }
  }

  bool empty() const { return taken_ == items_.size(); }
  T next() { return next(1)[0]; }
  std::vector<T> next(std::size_t count) {
    require(count <= items_.size() - taken_);
    taken_ += count;
    return {items_.begin() + taken_ - count, items_.begin() + taken_};
  }
  void require(bool intact) const {
    if (!intact) refuse("{} is damaged", name_);
  }

 private:
  std::string name_;
  std::vector<T> items_;
  std::size_t taken_ = 0;
};

}  // namespace

std::size_t Column::width() const {
  if (kind == Kind::category) return categories.size();
  return kind == Kind::unused ? 0 : 1;
}

std::vector<std::string> Columns::feature_names() const {
  std::vector<std::string> names;
  for (std::size_t j = 0; j < table.size(); ++j) {
    if (!is_feature(j)) continue;
    const Column& column = table[j];
    if (column.kind != Column::Kind::category) names.push_back(column.name);
    for (const std::string& category : column.categories) {
      names.push_back(column.name + "=" + category);
    }
  }
  return names;
}

void write_columns(hdf5::Writer& file, const Columns& columns) {
  const auto write_number = [&](const std::string& name, auto number) {
    file.write_list("columns/" + name, std::array{static_cast<double>(number)}, H5T_NATIVE_INT32);
  };
  write_number("features", columns.features);
  write_number("named", columns.named);
  if (columns.label) write_number("label", *columns.label);
  if (columns.first_index) write_number("first_index", *columns.first_index);
  if (columns.bits) write_number("bits", *columns.bits);
  if (!columns.missing.empty()) file.write_list("columns/missing", std::array{columns.missing});
  if (!columns.na.empty()) file.write_list("columns/na", std::array{columns.na});

  std::vector<std::string> names, kinds, formats, categories;
  std::vector<double> counts, means;
  for (const Column& column : columns.table) {
    names.push_back(column.name);
    kinds.emplace_back(kind_names.at(static_cast<std::size_t>(column.kind)));
    formats.push_back(column.format);
    counts.push_back(static_cast<double>(column.categories.size()));
    categories.append_range(column.categories);
    means.append_range(column.means);
  }
  file.write_list("columns/names", names);
  file.write_list("columns/kinds", kinds);
  file.write_list("columns/formats", formats);
  file.write_list("columns/category_counts", counts, H5T_NATIVE_INT32);
  file.write_list("columns/categories", categories);
  file.write_list("columns/means", means);
  file.write_list(feature_names_dataset, columns.feature_names());
}

std::optional<Columns> read_columns(const hdf5::Reader& file) {
  using Texts = StoredList<std::string>;
  using Counts = StoredList<std::int32_t>;
  Counts features(file, "features");
  if (features.empty()) return std::nullopt;
  Columns columns{.features = static_cast<std::size_t>(features.next()),
                  .named = Counts(file, "named").next() != 0};
  if (Counts label(file, "label"); !label.empty()) columns.label = label.next();
  if (Counts first(file, "first_index"); !first.empty()) columns.first_index = first.next();
  if (Counts bits(file, "bits"); !bits.empty()) columns.bits = bits.next();
  if (Texts missing(file, "missing"); !missing.empty()) columns.missing = missing.next();
  if (Texts na(file, "na"); !na.empty()) columns.na = na.next();

  Texts names(file, "names"), kinds(file, "kinds"), formats(file, "formats");
  Texts categories(file, "categories");
  Counts counts(file, "category_counts");
  StoredList<double> means(file, "means");
  while (!names.empty()) {
    const auto* kind = std::find(kind_names.begin(), kind_names.end(), kinds.next());
    kinds.require(kind != kind_names.end());
    Column& column = columns.table.emplace_back(
        Column{.name = names.next(),
               .kind = static_cast<Column::Kind>(kind - kind_names.begin()),
               .categories = categories.next(counts.next()),
               .format = formats.next()});
    column.means = means.next(column.width());
  }
  features.require(columns.table.empty() || columns.feature_names().size() == columns.features);
  features.require(!columns.label || *columns.label < columns.table.size());
  return columns;
}

}  // namespace dunlin
