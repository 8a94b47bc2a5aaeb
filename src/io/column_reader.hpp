#pragma once

#include "io/spellings.hpp"

#include <cmath>

namespace dunlin {

/// How a table spells its values.
struct Conventions {
  char decimal = 0;  ///< of columns that do not show their own; 0 if unknown
  bool decimal_given = false;
  bool doubts_points = false;  ///< whether 1.234 may be a thousand and more
  std::string dates = {};      ///< dmy, mdy or unknown
  std::vector<std::string> missing_words = {};
  bool fixed_columns = false;  ///< by a training table, so that the user cannot choose others
  std::size_t text_bytes = 0;  ///< that the categories of all columns hold so far

  char plain_decimal() const { return decimal != 0 || doubts_points ? decimal : '.'; }
};

/// The decimal mark that these cells show, or 0.
char decimal_mark_of(std::span<const std::string_view> cells);

/// Turns the cells of one column into numbers: values, days, or the numbers of texts.
class ColumnReader {
 public:
  enum class Role {
    feature,     ///< is left out if it has too many different texts
    label,       ///< and a column that the user wants kept
    categories,  ///< the user's: every text that is not empty is one
    known        ///< of the kind that `column` has
  };

  /// Decides the column's kind from the sample, or else from the first cell that is not missing.
  ColumnReader(Column& column, Role role, std::span<const std::string_view> sample,
               Conventions& conventions);

  /// NaN if it is missing. Refuses a cell that does not fit; the caller adds where it is.
  double read(std::string_view cell);

  /// Whether a number with `Conventions::plain_decimal` and nothing else means just its value.
  bool takes_plain_numbers() const;

  const Spellings& spellings() const { return spellings_; }
  const std::string& unit() const { return unit_; }

  /// Whether it took NA among texts for missing, though that may be North America.
  bool doubts_na() const { return doubts_na_; }

  /// Whether its texts are names or notes rather than categories.
  bool is_free_text(std::size_t filled_cells) const;

 private:
  void decide(std::span<const std::string_view> cells);
  void choose_number_format(std::span<const std::string_view> cells);
  void choose_date_format(std::span<const std::string_view> cells);
  bool is_missing(std::string_view cell, bool among_numbers) const;
  double read_number(std::string_view cell) const;
  double read_text(std::string_view cell);

  Column& column_;
  Conventions& conventions_;
  Role role_;
  bool decided_ = false;
  bool overflowed_ = false;
  bool doubts_na_ = false;
  char decimal_ = 0;
  std::string pattern_;
  std::string unit_;
  Spellings spellings_;
};

}  // namespace dunlin
