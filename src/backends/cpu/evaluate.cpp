#include "backends/cpu/evaluate.hpp"

#include "backends/cpu/kernels/vector_kernels.hpp"

#include <algorithm>
#include <array>

namespace dunlin::cpu {
namespace {

/// The elements that a user's map gets at a time.
constexpr std::size_t map_chunk = 512;

template <class T>
HostTerm<T> on_host(const Term& term, std::size_t first) {
  HostTerm<T> host{term.kind, static_cast<T>(term.scale), term.z->data<T>() + first};
  host.own_scale = static_cast<T>(term.scale * term.inbox.row_sum);
  if (term.other != nullptr) host.other = term.other->data<T>() + first;
  host.offset = static_cast<T>(term.offset);
  if (term.inbox.weights.empty()) return host;
  host.copies = term.inbox.copies->data<T>() + first;
  host.pitch = term.z->size();
  host.weights = term.inbox.weights;
  return host;
}

/// `mapped` has room for a chunk of each term, if any is mapped.
template <class T>
void evaluate_part(Vector& result, std::span<const Term> terms, Range part, T* mapped) {
  std::array<HostTerm<T>, Expression::most_terms> host;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    host[i] = on_host<T>(terms[i], part.first);
    if (terms[i].kind != Term::Kind::mapped) continue;
    std::array<double, map_chunk> chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::copy_n(host[i].z, part.size, chunk.begin());
    (*terms[i].map)({chunk.data(), part.size});
    std::copy_n(chunk.begin(), part.size, mapped + i * map_chunk);
    host[i].z = mapped + i * map_chunk;
  }
  vector_kernels<T>().combine({host.data(), terms.size()}, result.data<T>() + part.first,
                              part.size);
}

}  // namespace

template <class T>
void evaluate(Team& team, Vector& result, const Expression& expression) {
  const Range all{0, result.size()};
  const auto terms = expression.terms();
  if (std::none_of(terms.begin(), terms.end(), [](const Term& t) { return t.map != nullptr; })) {
    team.split(all, Team::vector_grain, [&](Worker& /*worker*/, Range part) {
      evaluate_part<T>(result, terms, part, nullptr);
    });
    return;
  }
  T* mapped = team.shared().array<T>(terms.size() * map_chunk);
  for (std::size_t first = 0; first < all.size; first += map_chunk) {
    evaluate_part(result, terms, all.piece(first, map_chunk), mapped);
  }
}

template void evaluate<float>(Team&, Vector&, const Expression&);
template void evaluate<double>(Team&, Vector&, const Expression&);

}  // namespace dunlin::cpu
