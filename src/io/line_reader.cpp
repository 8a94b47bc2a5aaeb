#include "io/line_reader.hpp"

#include "base/fail.hpp"
#include "io/text.hpp"

#include <algorithm>

namespace dunlin {

LineReader::LineReader(const Path& path) : input_(path) {
  read_more();
  if (std::string_view(buffer_.data(), end_).starts_with(byte_order_mark)) {
    start_ = byte_order_mark.size();
  }
}

std::optional<std::string_view> LineReader::next() {
  const auto rest = [&] { return std::string_view(buffer_.data() + start_, end_ - start_); };
  std::size_t length = rest().find('\n');
  while (length == std::string_view::npos && rest().size() <= most_line_bytes) {
    const std::size_t searched = rest().size();
    if (!read_more()) break;
    length = rest().find('\n', searched);
  }
  if (rest().empty()) return std::nullopt;
  std::string_view line = rest().substr(0, length);
  start_ = std::min(start_ + line.size() + 1, end_);
  ++number_;
  if (line.size() > most_line_bytes) {
    refuse("{}, line {}: a line may have {} MB at most", file(), number_,
           most_line_bytes / 1'000'000);
  }
  if (line.starts_with('\r')) line.remove_prefix(1);
  return line;
}

// CR becomes LF, and the LF of a CR LF becomes a CR, which `next` drops.
bool LineReader::read_more() {
  const std::size_t block = number_ < 100 ? 1 << 14 : 1 << 18;
  if (start_ > 0) std::copy(&buffer_[start_], &buffer_[end_], buffer_.data());
  end_ -= std::exchange(start_, 0);
  buffer_.resize(std::max(buffer_.size(), end_ + block));
  char* fresh = &buffer_[end_];
  const std::string_view text(fresh, input_.read({fresh, block}));
  end_ += text.size();
  const auto mark_pair = [&](std::size_t i) {
    after_return_ = i == text.size();
    if (!after_return_ && fresh[i] == '\n') fresh[i++] = '\r';
    return i;
  };
  std::size_t i = after_return_ ? mark_pair(0) : 0;
  while ((i = text.find('\r', i)) != std::string_view::npos) {
    fresh[i] = '\n';
    i = mark_pair(i + 1);
  }
  return !text.empty();
}

}  // namespace dunlin
