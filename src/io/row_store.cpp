#include "io/row_store.hpp"

#include <dunlin/base/range.hpp>

#include <cmath>
#include <limits>

namespace dunlin {

RowStore::RowStore(std::size_t width, const Path& neighbour)
    : width_(width),
      neighbour_(neighbour),
      file_(std::fopen(Draft(neighbour.string() + ".rows").path().c_str(), "w+b"), std::fclose),
      block_(width * ceil_div<std::size_t>(1 << 14, width)),
      summaries_(width) {
  if (!file_) cannot_write(neighbour_);
}

void RowStore::flush() {
  for (std::size_t start = 0; start < held_; start += width_) {
    for (std::size_t j = 0; j < width_; ++j) {
      Summary& summary = summaries_[j];
      const double value = block_[start + j];
      if (std::isnan(value)) {
        ++summary.missing;
        continue;
      }
      summary.sum += value;
      if (!summary.fits_float) continue;
      summary.fits_float = std::abs(value) <= std::numeric_limits<float>::max() &&
                           static_cast<float>(value) == value;
      summary.fits_byte = summary.fits_byte && value >= 0 && value <= 255 &&
                          static_cast<std::uint8_t>(value) == value;
    }
  }
  if (std::fwrite(block_.data(), sizeof(double), held_, file_.get()) != held_ ||
      std::fflush(file_.get()) != 0) {
    cannot_write(neighbour_);
  }
  held_ = 0;
}

void RowStore::visit(const std::function<void(std::span<const double>)>& visit_row) {
  std::rewind(file_.get());
  for (std::size_t left = rows_ * width_; left > 0;) {
    const std::size_t count = std::min(left, block_.size());
    if (std::fread(block_.data(), sizeof(double), count, file_.get()) != count) {
      cannot_write(neighbour_);
    }
    for (std::size_t start = 0; start < count; start += width_) visit_row({&block_[start], width_});
    left -= count;
  }
}

}  // namespace dunlin
