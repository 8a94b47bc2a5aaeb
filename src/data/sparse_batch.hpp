#pragma once

#include "data/inputs.hpp"

namespace dunlin {

/// A batch's standardised inputs as a matrix Z = S − 1cᵀ, which is never formed: S holds the stored
/// values times their factors, and c the offsets times theirs. Products cost as much as S and the
/// features that have an offset.
class SparseBatch {
 public:
  /// All batches must be scaled as `inputs` are.
  explicit SparseBatch(const Inputs& inputs);

  void load(const Batch& batch);
  std::size_t rows() const { return starts_.size() - 1; }

  /// Zw + bias, into every `stride`-th element of `out`.
  template <class T>
  void multiply(const T* w, double bias, double* out, std::size_t stride = 1) const;

  /// Adds Zᵀu to g, where u is every `stride`-th element of `slopes`. Returns the sum of u.
  template <class T>
  double add_transposed(const double* slopes, T* g, std::size_t stride = 1);

 private:
  struct Entry {
    std::uint32_t feature;
    std::uint32_t centred;  ///< its place in `centre_` from 1, or 0 for a feature without an offset
    double value;
  };

  std::vector<Entry> units_;  ///< what a value of 1 gives, for each feature
  std::vector<Entry> centre_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> starts_{0};
  std::vector<double> centred_sums_;
};

}  // namespace dunlin
