#include "backends/cpu/team.hpp"

#include "backends/cpu/kernels/vector_kernels.hpp"
#include "base/lapack.hpp"

#include <omp.h>
#include <pmmintrin.h>

#include <optional>

namespace dunlin::cpu {
namespace {

/// Keeps oneDNN on this thread, and flushes subnormal numbers, which are many times slower.
class WorkerMode {
 public:
  WorkerMode() {
    omp_set_num_threads(1);
    _mm_setcsr(control_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  }
  ~WorkerMode() {
    omp_set_num_threads(threads_);
    _mm_setcsr(control_);
  }
  WorkerMode(const WorkerMode&) = delete;
  WorkerMode& operator=(const WorkerMode&) = delete;

 private:
  int threads_ = omp_get_max_threads();
  unsigned control_ = _mm_getcsr();
};

}  // namespace

Team::Team(int threads, Precision precision, Background& background)
    : precision_(precision), background_(background), crew_(threads - 1) {
  if (precision == Precision::f64) reserve_blas_buffers(threads);
  for (int index = 0; index < threads; ++index) workers_.emplace_back(index, precision);
}

std::size_t Team::reserved_bytes() const {
  std::size_t bytes = shared_.size();
  for (const Worker& w : workers_) bytes += w.chunk.size() + w.operand.size() + w.partial.size();
  return bytes;
}

void Team::run(std::size_t count, const std::function<void(Worker&)>& job) {
  if (count == 0) return;
  background_.attend();
  std::optional<BlasThreads> blas;
  if (precision_ == Precision::f64) blas.emplace(1);
  const auto each = [&](std::size_t index) {
    const WorkerMode mode;
    job(workers_[index]);
  };
  crew_.run(count, std::cref(each));
}

template <class T>
void Team::add_partials(std::size_t count, T* result, std::size_t length) {
  if (count < 2) return;
  split({0, length}, vector_grain, [&](Worker& /*worker*/, Range part) {
    for (std::size_t i = 1; i < count; ++i) {
      const T* partial = workers_[i].partial.array<T>(length);
      vector_kernels<T>().add(partial + part.first, result + part.first, part.size);
    }
  });
}

template <class T>
void Team::multiply(const Product<T>& product) {
  constexpr std::size_t lanes = 16;
  constexpr std::size_t least_work = 1 << 18;
  const Matrix<T> c = product.c;
  // The gradient of weights has a transposed a. A thread then gets the rows that it took forward.
  const bool by_rows = c.rows > c.columns || (product.a.column_step != 1 && c.rows >= 64 * size());
  const std::size_t work = lanes * product.a.columns * (by_rows ? c.columns : c.rows);
  split({0, by_rows ? c.rows : c.columns}, lanes * ceil_div(least_work, work),
        [&](Worker& worker, Range part) {
          Product<T> own = product;
          if (by_rows) {
            own.a = product.a.some_rows(part);
            own.c = c.some_rows(part);
          } else {
            own.b = product.b.some_columns(part);
            own.c = c.some_columns(part);
          }
          worker.multiply(own);
        });
}

template void Team::add_partials(std::size_t, float*, std::size_t);
template void Team::add_partials(std::size_t, double*, std::size_t);
template void Team::multiply(const Product<float>&);
template void Team::multiply(const Product<double>&);

}  // namespace dunlin::cpu
