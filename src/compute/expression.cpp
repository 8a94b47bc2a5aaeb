#include <dunlin/compute/expression.hpp>

#include "base/fail.hpp"

namespace dunlin {

Expression& Expression::operator+=(const Expression& other) {
  if (count_ + other.count_ > most_terms) fail("an expression holds at most {} terms", most_terms);
  for (const Term& term : other.terms()) terms_[count_++] = term;
  return *this;
}

Expression& Expression::operator*=(double scale) {
  for (Term& term : std::span(terms_).first(count_)) term.scale *= scale;
  return *this;
}

}  // namespace dunlin
