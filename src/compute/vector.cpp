#include <dunlin/compute/vector.hpp>

#include "base/fail.hpp"

namespace dunlin {
namespace {

void require_inside(const Vector& z, Range range) {
  if (range.end() > z.size()) fail("a vector of {} has no element {}", z.size(), range.end() - 1);
}

}  // namespace

Vector& Vector::operator=(const Expression& expression) {
  const auto fits = [&](const Vector* z) {
    return z == nullptr || (z->size() == size_ && &z->device() == &device());
  };
  for (const Term& term : expression.terms()) {
    if (!fits(term.z) || !fits(term.other))
      fail("the vectors of an expression must share one size and device");
  }
  device().evaluate(*this, expression);
  return *this;
}

Vector Vector::part(Range range) const {
  require_inside(*this, range);
  auto* start = static_cast<std::byte*>(memory_.get());
  return view(device(), start + range.first * element_size(device().precision()), range.size);
}

void Vector::write(std::span<const double> values, std::size_t first) {
  require_inside(*this, {first, values.size()});
  device().write(*this, first, values);
}

void Vector::read(std::span<double> values, std::size_t first) const {
  require_inside(*this, {first, values.size()});
  device().read(*this, first, values);
}

std::vector<double> Vector::to_host() const {
  std::vector<double> values(size_);
  read(values);
  return values;
}

}  // namespace dunlin
