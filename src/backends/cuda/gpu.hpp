#pragma once

#include <dunlin/compute/background.hpp>

#include "backends/cuda/kernels/sums.hpp"
#include "backends/cuda/resources.hpp"

#include <string>

namespace dunlin::cuda {

/// The one stream on which a rank's kernels run, in order, while the host goes on. Queueing work
/// does not throw, since an agent whose GPU has failed must still serve its neighbours. The first
/// failure is kept for `report`.
class Gpu {
 public:
  explicit Gpu(Background& background);

  cudaStream_t stream() const { return stream_.get(); }

  void note(cudaError_t status);
  void note(std::string_view library, std::string_view failure);
  void report() const;

  /// Grows a working space in the middle of an exchange. If it cannot, that is noted as a failure.
  bool reserve(DeviceMemory& memory, std::size_t bytes);

  /// Whether the work before the event has ended, or failed.
  bool passed(const OwnedEvent& event);

  /// Lets exchanges advance, once or until the event has passed.
  void attend() { background_.attend(); }
  void wait(const OwnedEvent& event);

  void clear(void* memory, std::size_t bytes) { note(cudaMemsetAsync(memory, 0, bytes, stream())); }

  /// Copies pinned memory to or from the device, and marks the end of that with the event.
  void copy(void* to, const void* from, std::size_t bytes, const OwnedEvent& done);

  /// Converts and copies from the host. The values may change as soon as it returns.
  template <class S, class Host>
  void write(S* to, std::span<const Host> values) {
    for (std::size_t first = 0; first < values.size(); first += chunk<S>) {
      const auto some = values.subspan(first, Range{0, values.size()}.piece(first, chunk<S>).size);
      S* pinned = pinned_.array<S>(chunk<S>);
      wait(copied_);
      std::transform(some.begin(), some.end(), pinned, [](Host v) { return static_cast<S>(v); });
      copy(to + first, pinned, some.size() * sizeof(S), copied_);
    }
  }

  /// Copies to the host and converts, after all the work so far.
  template <class S, class Host>
  void read(const S* from, std::span<Host> values) {
    for (std::size_t first = 0; first < values.size(); first += chunk<S>) {
      const std::size_t size = Range{0, values.size()}.piece(first, chunk<S>).size;
      S* pinned = pinned_.array<S>(chunk<S>);
      copy(pinned, from + first, size * sizeof(S), copied_);
      wait(copied_);
      std::transform(pinned, pinned + size, &values[first],
                     [](S v) { return static_cast<Host>(v); });
    }
  }

  template <class Kernel>
  void each(std::size_t count, const Kernel& kernel) {
    note(launch_each(stream(), count, kernel));
  }

  /// Runs the body on all of a matrix, and gives its sums for each column to `finish`.
  template <class Body, class Finish>
  void sum(Extent extent, const Body& body, const Finish& finish) {
    static_assert(Finish::count == Body::count);
    PartialSums<Body> parts(extent, body);
    parts.partials =
        partials_.array<typename Body::Sum>(parts.slices * Body::count * extent.channels);
    note(launch_blocks(stream(), parts.tiles * parts.slices, parts));
    note(launch_blocks(stream(), ceil_div(extent.channels, TotalSums<Finish>::lanes),
                       TotalSums<Finish>{finish, parts.partials, parts.slices, extent.channels}));
  }

 private:
  template <class S>
  static constexpr std::size_t chunk = (4 << 20) / sizeof(S);

  Background& background_;
  OwnedStream stream_ = make_stream();
  OwnedEvent copied_ = make_event();  ///< the last copy of `pinned_`
  PinnedMemory pinned_;
  DeviceMemory partials_;
  std::string failure_;
};

}  // namespace dunlin::cuda
