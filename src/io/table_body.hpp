#pragma once

#include "base/choice.hpp"
#include "io/table_cells.hpp"
#include "io/table_layout.hpp"

#include <cmath>
#include <set>

namespace dunlin {

inline bool is_value(std::string_view cell) {
  return parse_number<double>(cell) || read_quantity(cell) || is_date(cell);
}

inline std::size_t filled_cells(const SampleRow& row) {
  return row.cells.size() - std::ranges::count(row.cells, "");
}

/// What the rows at the end of the sample, which are data, tell about those at its top.
class TableBody {
 public:
  explicit TableBody(const TableSample& sample) : numeric_(sample.width) {
    constexpr std::size_t rows_examined = 50;
    for (const SampleRow& row : sample.rows) {
      if (!row.comment && row.cells.size() == sample.width) rows_.push_back(&row);
    }
    const auto lower = std::span(rows_).last(std::min((rows_.size() + 1) / 2, rows_examined));
    for (std::size_t j = 0; j < sample.width; ++j) {
      std::size_t values = 0;
      std::size_t texts = 0;
      for (const SampleRow* row : lower) {
        if (!means_missing(row->cells[j], true)) ++(is_value(row->cells[j]) ? values : texts);
      }
      numeric_[j] = values > 0 && values >= texts;
      used_ += values + texts > 0 ? 1 : 0;
    }
  }

  bool is_full(const SampleRow& row) const { return 2 * filled_cells(row) > used_; }
  bool has_numbers() const { return std::ranges::contains(numeric_, true); }

  /// What a row has in the columns of numbers.
  struct Contents {
    std::vector<double> numbers;
    std::size_t texts = 0;
  };

  Contents contents(const SampleRow& row) const {
    // R leaves out the name of the first column.
    const std::size_t shift = row.cells.size() + 1 == numeric_.size() && !is_value(row.cells[0]);
    Contents contents;
    for (std::size_t j = shift; j < numeric_.size(); ++j) {
      const std::string_view cell = row.cell(j - shift);
      if (!numeric_[j] || means_missing(cell, true)) continue;
      // A name such as 1st or 2D reads as a number with a unit.
      const auto quantity = read_quantity(cell);
      if (quantity ? quantity->unit.empty() || !parse_number<double>(rows_.back()->cells[j])
                   : is_value(cell)) {
        contents.numbers.push_back(quantity ? quantity->any() : 0);
      } else {
        ++contents.texts;
      }
    }
    return contents;
  }

  bool reads_as_names(const SampleRow& row) const {
    if (!is_full(row) && !(row.cell(0).empty() && filled_cells(row) + 1 == used_)) return false;
    const auto [recurs, stands_out] = among_texts(row);
    if (!has_numbers()) return !recurs;
    const auto [numbers, texts] = contents(row);
    if (texts > numbers.size()) return texts > 1 || !recurs;
    // Names may be numbers in order: pandas' 0, 1, 2, or years, or wavelengths.
    if (numbers.size() < 2 || !ascends(numbers) || recurs) return false;
    const bool hint = texts > 0 || stands_out || (row.cell(0).empty() && counts(numbers));
    if (numbers.size() == 2) return hint && counts(numbers);
    const auto below = contents(*rows_.back()).numbers;
    const auto is_year = [](double number) { return number > 1800 && number < 2100; };
    if (!counts(numbers) || below.empty()) return hint && !ascends(below);
    if (hint || (is_year(numbers[0]) && !is_year(below[0]))) return true;
    return numbers[0] == 0 && !counts(below) && tells_apart(numbers, below);
  }

 private:
  static bool ascends(const std::vector<double>& numbers) {
    return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  }

  static bool counts(const std::vector<double>& numbers) {
    return numbers[0] == std::floor(numbers[0]) &&
           std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) ==
               numbers.end();
  }

  /// A few small whole numbers may well be a row of a table of such.
  static bool tells_apart(const std::vector<double>& names, const std::vector<double>& values) {
    return names.size() > 4 ||
           std::ranges::any_of(values, [](double value) { return value != std::floor(value); });
  }

  /// Whether one of the row's texts recurs below it, and whether one stands above a column whose
  /// own texts recur.
  std::pair<bool, bool> among_texts(const SampleRow& row) const {
    bool recurs = false;
    bool stands_out = false;
    for (std::size_t j = 0; j < numeric_.size(); ++j) {
      if (numeric_[j] || row.cell(j).empty()) continue;
      std::set<std::string_view> texts;
      std::size_t count = 0;
      for (const SampleRow* other : rows_) {
        // Files that were joined repeat their header.
        if (other->line <= row.line || (has_numbers() && other->cells == row.cells)) continue;
        texts.insert(other->cells[j]);
        ++count;
      }
      recurs = recurs || texts.contains(row.cell(j));
      stands_out = stands_out || count >= 5 * texts.size() + 5;
    }
    return {recurs, stands_out};
  }

  std::vector<const SampleRow*> rows_;
  std::vector<bool> numeric_;
  std::size_t used_ = 0;
};

}  // namespace dunlin
