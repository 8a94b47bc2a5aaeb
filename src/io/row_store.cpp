#include "io/row_store.hpp"

#include <dunlin/base/range.hpp>

#include <fcntl.h>

#include <cmath>
#include <limits>

namespace dunlin {

void RowStore::Summary::add(double value) {
  if (fits_byte && value >= 0 && value <= 255 && static_cast<int>(value) == value) {
    sum += value;
  } else if (std::isnan(value)) {
    ++missing;
  } else {
    sum += value;
    fits_byte = false;
    fits_float = fits_float && std::abs(value) <= std::numeric_limits<float>::max() &&
                 static_cast<float>(value) == value;
  }
}

// The draft goes at once, and takes the name with it.
RowStore::RowStore(std::size_t width, const Path& neighbour)
    : width_(width),
      neighbour_(neighbour),
      file_(std::fopen(Draft(neighbour.string() + ".rows").path().c_str(), "w+b"), std::fclose),
      block_(width * ceil_div<std::size_t>(1 << 14, width)),
      summaries_(width) {
  if (!file_) cannot_write(neighbour_);
}

void RowStore::flush() {
  for (std::size_t j = 0; j < width_; ++j) {
    Summary summary = summaries_[j];
    for (std::size_t i = j; i < held_; i += width_) summary.add(block_[i]);
    summaries_[j] = summary;
  }
  if (std::fwrite(block_.data(), sizeof(double), held_, file_.get()) != held_ ||
      std::fflush(file_.get()) != 0) {
    cannot_write(neighbour_);
  }
  held_ = 0;
}

void RowStore::visit(const Visitor& visit_row, bool last_time) {
  constexpr off_t freed_at_once = 1 << 22;
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) cannot_write(neighbour_);
  off_t freed = 0;
  for (std::size_t left = rows_ * width_; left > 0;) {
    const std::size_t count = std::min(left, block_.size());
    if (std::fread(block_.data(), sizeof(double), count, file_.get()) != count) {
      cannot_write(neighbour_);
    }
    for (std::size_t start = 0; start < count; start += width_) visit_row({&block_[start], width_});
    left -= count;
    // Where the file system cannot, the space comes back at the end.
    for (; last_time && freed + freed_at_once <= ftello(file_.get()); freed += freed_at_once) {
      fallocate(fileno(file_.get()), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, freed,
                freed_at_once);
    }
  }
}

}  // namespace dunlin
