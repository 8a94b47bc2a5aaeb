#include "io/spellings.hpp"

#include "base/fail.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace dunlin {
namespace {

struct NameOrder {
  bool operator()(const std::string& a, const std::string& b) const {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  }
};

struct Spelling {
  std::string text;
  Spellings::Use use;
};

}  // namespace

Spellings::Use* Spellings::find(std::string_view text) {
  const auto found = uses_.find(text);
  return found == uses_.end() ? nullptr : &found->second;
}

Spellings::Use& Spellings::add(std::string_view text) {
  return uses_.emplace(text, Use{.number = uses_.size()}).first->second;
}

std::vector<std::size_t> Spellings::counts() const {
  std::vector<std::size_t> counts(uses_.size());
  for (const auto& [text, use] : uses_) counts[use.number] = use.count;
  return counts;
}

std::vector<std::size_t> Spellings::merge_into(Column& column,
                                               std::vector<std::string>& remarks) const {
  std::map<std::string, std::vector<Spelling>, NameOrder> groups;
  for (const auto& [raw, use] : uses_) {
    const auto text = tidy_text(raw);
    if (!text) refuse("the column {} is not UTF-8 text; {}", excerpt(column.name), save_as_utf8);
    groups[value_key(*text)].push_back({*text, use});
  }
  std::unordered_map<std::string, std::size_t> known;
  for (const std::string& name : column.categories) known.emplace(value_key(name), known.size());

  std::vector<std::size_t> categories(uses_.size());
  bool remarked = false;
  for (auto& [key, group] : groups) {
    std::ranges::sort(group, [](const Spelling& a, const Spelling& b) {
      return std::tie(b.use.count, a.text) < std::tie(a.use.count, b.text);
    });
    const auto [entry, is_new] = known.emplace(key, column.categories.size());
    if (is_new) column.categories.push_back(group[0].text);
    const std::string& name = column.categories[entry->second];
    for (const auto& [text, use] : group) {
      categories[use.number] = entry->second;
      if (text == name || std::exchange(remarked, true)) continue;
      remarks.push_back(
          fmt::format("in {}, took {} as {}", excerpt(column.name), excerpt(text), excerpt(name)));
    }
  }
  return categories;
}

}  // namespace dunlin
