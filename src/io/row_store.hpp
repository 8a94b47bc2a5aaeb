#pragma once

#include "io/files.hpp"

#include <cstdio>
#include <functional>
#include <memory>
#include <span>

namespace dunlin {

/// Rows of numbers in a nameless file, and a summary of each column. A table's features are known
/// only after its last row, and this spares parsing it twice.
class RowStore {
 public:
  struct Summary {
    std::size_t missing = 0;  ///< NaNs
    double sum = 0;
    bool fits_float = true;
    bool fits_byte = true;

    void add(double value);
  };

  /// The file lies beside `neighbour`.
  RowStore(std::size_t width, const Path& neighbour);

  /// To be filled before the next call.
  std::span<double> add_row() {
    if (held_ == block_.size()) flush();
    held_ += width_;
    ++rows_;
    return {&block_[held_ - width_], width_};
  }

  /// Ends the adding.
  void flush();

  std::size_t rows() const { return rows_; }
  const Summary& summary(std::size_t column) const { return summaries_[column]; }

  using Visitor = std::function<void(std::span<const double>)>;

  /// The `last_time`, rows give their space back as they pass.
  void visit(const Visitor& visit_row, bool last_time = false);

 private:
  std::size_t width_;
  Path neighbour_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<double> block_;
  std::size_t held_ = 0;
  std::size_t rows_ = 0;
  std::vector<Summary> summaries_;
};

}  // namespace dunlin
