#pragma once

#include <dunlin/compute/background.hpp>

#include "backends/cpu/crew.hpp"
#include "backends/cpu/multiplier.hpp"

#include <algorithm>
#include <deque>
#include <functional>

namespace dunlin::cpu {

/// What one thread has to itself.
struct Worker : Multiplier {
  Worker(std::size_t number, Precision precision) : Multiplier(precision), index(number) {}

  std::size_t index;
  Scratch chunk;    ///< for a stage
  Scratch operand;  ///< for the linear map inside it
  Scratch partial;  ///< its part of a sum over the workers
  double total = 0;
};

/// A rank's threads. Work is divided by a fixed rule, so results repeat to the bit. The libraries
/// run on one thread inside, and the host program's settings are put back afterwards.
class Team {
 public:
  Team(int threads, Precision precision, Background& background);

  std::size_t size() const { return workers_.size(); }
  Precision precision() const { return precision_; }
  Worker& operator[](std::size_t index) { return workers_[index]; }
  Scratch& shared() { return shared_; }
  std::size_t reserved_bytes() const;

  /// Calls work(worker, part) for consecutive parts of `all`, which are multiples of `grain`.
  /// Returns the number of workers that got one.
  template <class Work>
  std::size_t split(Range all, std::size_t grain, const Work& work) {
    const Range grains{0, ceil_div(all.size, grain)};
    const std::size_t count = std::min(size(), grains.size);
    const auto job = [&](Worker& worker) {
      const Range own = grains.part(worker.index, count);
      work(worker, all.piece(all.first + own.first * grain, own.size * grain));
    };
    run(count, std::cref(job));
    return count;
  }

  /// Lets exchanges advance, if this is the first worker: the one on the calling thread.
  void attend(const Worker& worker) {
    if (worker.index == 0) background_.attend();
  }

  /// Calls work(worker) for the first worker alone.
  void alone(const std::function<void(Worker&)>& work) { run(1, work); }

  /// The sum of term(part) over parts of a vector.
  template <class Term>
  double sum(Range all, const Term& term) {
    const std::size_t count =
        split(all, vector_grain, [&](Worker& worker, Range part) { worker.total = term(part); });
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) total += workers_[i].total;
    return total;
  }

  /// Adds to `result` the `partial` arrays of workers 1 to count − 1.
  template <class T>
  void add_partials(std::size_t count, T* result, std::size_t length);

  /// Shares out the rows or the columns of one product.
  template <class T>
  void multiply(const Product<T>& product);

  /// The fewest elements of a vector that repay waking a thread.
  static constexpr std::size_t vector_grain = 1 << 13;

 private:
  void run(std::size_t count, const std::function<void(Worker&)>& job);

  Precision precision_;
  Background& background_;
  std::deque<Worker> workers_;
  Scratch shared_;
  Crew crew_;
};

}  // namespace dunlin::cpu
