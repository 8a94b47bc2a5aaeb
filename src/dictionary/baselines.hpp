#pragma once

#include "dictionary/learner.hpp"

// The methods that DMSP's paper compares with. They see samples of deviation 1.

namespace dunlin::dictionary {

/// Cloud K-SVD (Raja and Bajwa, arXiv 1412.7839), with so many atoms in each sample.
std::unique_ptr<Learner> make_cloud_ksvd(const Workplace& place, std::int64_t nonzeros);

/// Linearized D⁴L (Daneshmand, Sun, Scutari, Facchinei and Sadler, JMLR 20, 2019).
std::unique_ptr<Learner> make_d4l(const Workplace& place, double step_size, double penalty);

/// DESTINY (Wang and Liu, arXiv 2112.14949), on the l4 objective.
std::unique_ptr<Learner> make_destiny(const Workplace& place, double step_size, double penalty);

}  // namespace dunlin::dictionary
