#include "io/npy_header.hpp"

#include "base/choice.hpp"

namespace dunlin {
namespace {

class HeaderParser {
 public:
  HeaderParser(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  NpyHeader parse() {
    NpyHeader header;
    seek("fortran_order");
    header.fortran_order = take("True");
    require(header.fortran_order || take("False"));
    seek("shape");
    header.shape = tuple();
    seek("descr");
    read_type(header);
    return header;
  }

 private:
  void require(bool holds) const {
    if (!holds) refuse("{} has a damaged NPY header", file_);
  }

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  /// Moves to a key's value. A record's field may have the key's name, but no colon after it.
  void seek(std::string_view key) {
    rest_ = text_;
    do {
      const std::size_t at = rest_.find(key);
      require(at != std::string_view::npos);
      rest_.remove_prefix(at + key.size());
    } while (!((take("'") || take("\"")) && take(":")));
  }

  std::optional<std::uint64_t> number() {
    const std::size_t digits = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    const auto value = parse_number<std::uint64_t>(rest_.substr(0, digits));
    rest_.remove_prefix(digits);
    return value;
  }

  std::vector<std::uint64_t> tuple() {
    constexpr std::size_t most_dimensions = 32;
    std::vector<std::uint64_t> values;
    require(take("("));
    for (bool open = true; !take(")"); open = take(",")) {
      const auto value = number();
      require(open && value && values.size() < most_dimensions);
      values.push_back(value.value_or(0));
      take("L");  // Python 2's long integers
    }
    return values;
  }

  void read_type(NpyHeader& header) {
    constexpr std::uint64_t longest_item = 1 << 30;
    if (take("[")) {
      header.kind = 'V';
      return;
    }
    require(take("'") || take("\""));
    header.big_endian = take(">");
    require((header.big_endian || take("<") || take("|") || take("=")) && !rest_.empty());
    header.kind = rest_.front();
    rest_.remove_prefix(1);
    const std::uint64_t size = number().value_or(0);
    require(header.kind >= 'A' && header.kind <= 'z' && size <= longest_item);
    header.item_bytes = header.kind == 'U' ? 4 * size : size;
  }

  std::string_view text_;
  std::string_view rest_;
  const std::string& file_;
};

}  // namespace

NpyHeader parse_npy_header(std::string_view text, const std::string& file) {
  return HeaderParser(text, file).parse();
}

}  // namespace dunlin
