#include <dunlin/compute/expression.hpp>

#include "base/fail.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {

namespace {

/// Adds `term` to `sum`, if one term can stand for both.
bool merge(Term& sum, const Term& term) {
  if (term.kind != Term::Kind::plain || term.z != sum.z) return false;
  if (sum.kind == Term::Kind::plain) {
    sum.scale += term.scale;
    return true;
  }
  // Otherwise the row's sum could grow past what f32 holds.
  if (sum.kind != Term::Kind::mixed || std::abs(sum.scale) <= 1e-6 * std::abs(term.scale))
    return false;
  sum.inbox.row_sum += term.scale / sum.scale;
  return true;
}

}  // namespace

Expression& Expression::operator+=(const Expression& other) {
  for (const Term& term : other.terms()) {
    const auto absorbs = [&](Term& own) { return merge(own, term); };
    if (std::any_of(terms_.begin(), terms_.begin() + count_, absorbs)) continue;
    if (count_ == most_terms) fail("an expression holds at most {} terms", most_terms);
    terms_[count_++] = term;
  }
  return *this;
}

Expression& Expression::operator*=(double scale) {
  for (Term& term : std::span(terms_).first(count_)) term.scale *= scale;
  return *this;
}

}  // namespace dunlin
