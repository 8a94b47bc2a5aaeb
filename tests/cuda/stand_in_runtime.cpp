#include "cuda/stand_in.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <utility>

struct CUstream_st {
  std::deque<std::function<void()>> queue;
  std::size_t done = 0;

  std::size_t end() const { return done + queue.size(); }
  void run_to(std::size_t place) {
    for (; done < place; ++done, queue.pop_front()) queue.front()();
  }
};

struct CUevent_st {
  cudaStream_t stream = nullptr;
  std::size_t place = 0;
  int polls = 0;

  bool pending() const { return stream != nullptr && stream->done < place; }
};

namespace dunlin::test::stand_in {
namespace {

using Blocks = std::map<const std::byte*, std::size_t>;

constexpr std::size_t alignment = 256;
constexpr std::byte nan_byte{0xff};

Blocks device_blocks;
Blocks pinned_blocks;
std::list<CUstream_st> streams;
std::size_t used = 0;

std::byte* device_memory() {
  static void* const start = mmap(nullptr, std::size_t{1} << 33, PROT_NONE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return static_cast<std::byte*>(start);
}

void as_the_device(const std::function<void()>& work) {
  mprotect(device_memory(), used, PROT_READ | PROT_WRITE);
  work();
  mprotect(device_memory(), used, PROT_NONE);
}

bool idle() {
  return std::ranges::all_of(streams, [](const auto& stream) { return stream.queue.empty(); });
}

bool inside(const Blocks& blocks, const void* memory, std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(memory);
  auto block = blocks.upper_bound(first);
  if (block == blocks.begin()) return false;
  --block;
  return first + bytes <= block->first + block->second;
}

cudaError_t health() { return machine().failed ? cudaErrorLaunchFailure : cudaSuccess; }

}  // namespace

Machine& machine() {
  static Machine only;
  return only;
}

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  require(stream != nullptr, "nothing uses the default stream");
  if (!machine().failed) stream->queue.push_back(std::move(work));
  return health();
}

bool on_device(const void* memory, std::size_t bytes) {
  return inside(device_blocks, memory, bytes);
}

void require(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "The CUDA stand-in requires that %s.\n", rule);
  std::abort();
}

}  // namespace dunlin::test::stand_in

using namespace dunlin::test::stand_in;

cudaError_t cudaGetDeviceCount(int* count) {
  *count = machine().gpus;
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaSetDevice(int device) {
  machine().current_gpu = device;
  return machine().occupied ? cudaErrorDevicesUnavailable : cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int /*device*/) {
  *value = machine().generation;
  return attr == cudaDevAttrComputeCapabilityMajor ? cudaSuccess : cudaErrorInvalidValue;
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorNoDevice ? "no device" : "a launch failed";
}

// NaNs follow each block too, and must still be there when it is freed.
cudaError_t cudaMalloc(void** devPtr, std::size_t size) {
  if (size > machine().largest_allocation) return cudaErrorMemoryAllocation;
  if (machine().failed) return health();
  ++machine().allocations;
  const std::size_t room = (size / alignment + 2) * alignment;
  std::byte* block = device_memory() + std::exchange(used, used + room);
  as_the_device([&] { std::fill_n(block, room, nan_byte); });
  device_blocks[block] = size;
  *devPtr = block;
  return cudaSuccess;
}

cudaError_t cudaFree(void* devPtr) {
  const auto block = device_blocks.extract(static_cast<std::byte*>(devPtr));
  require(!block.empty(), "only allocated memory is freed");
  require(idle(), "memory is freed only when no work is under way");
  as_the_device([&] {
    const std::byte* end = block.key() + block.mapped();
    require(std::count(end, end + alignment, nan_byte) == alignment, "no write passes a block");
    std::memset(devPtr, 0xff, block.mapped());
  });
  if (device_blocks.empty()) used = 0;
  return health();
}

cudaError_t cudaMallocHost(void** ptr, std::size_t size) {
  if (machine().failed) return health();
  ++machine().allocations;
  *ptr = std::malloc(size);
  pinned_blocks[static_cast<std::byte*>(*ptr)] = size;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* ptr) {
  require(idle(), "pinned memory is freed only when no work is under way");
  pinned_blocks.erase(static_cast<std::byte*>(ptr));
  std::free(ptr);
  return health();
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, std::size_t count, cudaStream_t stream) {
  require(on_device(devPtr, count), "what is cleared is on the device");
  return enqueue(stream, [=] { std::memset(devPtr, value, count); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, std::size_t count, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  require((on_device(dst, count) && inside(pinned_blocks, src, count)) ||
              (on_device(src, count) && inside(pinned_blocks, dst, count)),
          "a copy goes between pinned memory and the device");
  return enqueue(stream, [=] { std::memcpy(dst, src, count); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned /*flags*/) {
  *pStream = &streams.emplace_back();
  return cudaSuccess;
}

// Its work goes on, and events may still refer to it.
cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) { return cudaSuccess; }

cudaError_t cudaDeviceSynchronize() {
  as_the_device([] {
    for (CUstream_st& stream : streams) stream.run_to(stream.end());
  });
  return health();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  ++machine().waits;
  as_the_device([&] { stream->run_to(stream->end()); });
  return health();
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return enqueue(stream, [now = *event] {
    if (now.pending()) now.stream->run_to(now.place);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = {stream, stream->end()};
  return health();
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  if (machine().failed || !event->pending()) return health();
  if (++event->polls < 3) return cudaErrorNotReady;
  ++machine().waits;
  as_the_device([&] { event->stream->run_to(event->place); });
  return cudaSuccess;
}
