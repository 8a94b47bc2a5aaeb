#pragma once

#include <dunlin/base/export.h>

#include <array>
#include <cstddef>
#include <functional>
#include <span>

namespace dunlin {

class Vector;

/// Rewrites a chunk of a vector in place. It is called on the calling thread.
using ChunkMap = std::function<void(std::span<double> chunk)>;

/// The neighbours' copies of a vector, end to end, and the weight of each.
struct Inbox {
  const Vector* copies = nullptr;
  std::span<const double> weights;
  double row_sum = 1;
};

/// scale × f(z).
struct Term {
  enum class Kind {
    plain,   ///< z
    sign,    ///< sign(z), with sign(0) = 0
    mapped,  ///< map(z)
    mixed,   ///< row_sum z + Σ w_j (z_j − z). Rounded weights cannot move the agents' mean in this
             ///< form.
    square,  ///< z²
    over_root  ///< z / (√other + offset)
  };

  Kind kind = Kind::plain;
  double scale = 1;
  const Vector* z = nullptr;
  const ChunkMap* map = nullptr;
  Inbox inbox = {};
  const Vector* other = nullptr;
  double offset = 0;
};

/// A sum of terms. It only describes: assigning it to a Vector computes it, in one pass over
/// memory. It refers to its operands, which must live until then.
class DUNLIN_API Expression {
 public:
  static constexpr std::size_t most_terms = 8;

  Expression(const Vector& z) : Expression(Term{.z = &z}) {}
  explicit Expression(const Term& term) : terms_{term} {}

  std::span<const Term> terms() const { return {terms_.data(), count_}; }

  /// Terms in one z are merged, so that Wz − z does not round at the size of z.
  Expression& operator+=(const Expression& other);
  Expression& operator*=(double scale);

 private:
  std::array<Term, most_terms> terms_;
  std::size_t count_ = 1;
};

inline Expression operator*(double scale, Expression a) { return a *= scale; }
inline Expression operator+(Expression a, const Expression& b) { return a += b; }
inline Expression operator-(Expression a, const Expression& b) { return a += -1 * b; }

inline Expression sign(const Vector& z) { return Expression({.kind = Term::Kind::sign, .z = &z}); }

inline Expression square(const Vector& z) {
  return Expression({.kind = Term::Kind::square, .z = &z});
}

inline Expression over_root(const Vector& z, const Vector& other, double offset) {
  return Expression({.kind = Term::Kind::over_root, .z = &z, .other = &other, .offset = offset});
}

inline Expression mapped(const Vector& z, const ChunkMap& map) {
  return Expression({.kind = Term::Kind::mapped, .z = &z, .map = &map});
}
/// The expression would outlive a temporary map.
Expression mapped(const Vector& z, ChunkMap&& map) = delete;

}  // namespace dunlin
