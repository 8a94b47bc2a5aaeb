#include "backends/cuda/pinned_staging.hpp"

#include <dunlin/compute/vector.hpp>

namespace dunlin::cuda {
namespace {

class PinnedStaging final : public Staging {
 public:
  PinnedStaging(std::shared_ptr<Gpu> gpu, std::size_t bytes)
      : gpu_(std::move(gpu)), data_(memory_.array<std::byte>(bytes)) {}

  std::byte* data() noexcept override { return data_; }

  void download(const Vector& z) noexcept override {
    gpu_->note(cudaEventRecord(computed_.get(), gpu_->stream()));
    gpu_->note(cudaStreamWaitEvent(stream_.get(), computed_.get(), 0));
    copy(data_, z.data(), z);
  }

  // It follows a download, and so all kernels that read what z held from the round before.
  void upload(const std::byte* from, Vector& z) noexcept override { copy(z.data(), from, z); }

  bool ready() noexcept override { return gpu_->passed(copied_); }

  void join() noexcept override {
    gpu_->note(cudaStreamWaitEvent(gpu_->stream(), copied_.get(), 0));
  }

 private:
  // Small copies that the kernels wait for share the copy engines, and can pass between pieces.
  void copy(void* to, const void* from, const Vector& z) {
    constexpr std::size_t piece = 4 << 20;
    const Range all{0, z.size() * element_size(z.device().precision())};
    for (std::size_t first = 0; first < all.size; first += piece) {
      gpu_->note(cudaMemcpyAsync(static_cast<std::byte*>(to) + first,
                                 static_cast<const std::byte*>(from) + first,
                                 all.piece(first, piece).size, cudaMemcpyDefault, stream_.get()));
    }
    gpu_->note(cudaEventRecord(copied_.get(), stream_.get()));
  }

  std::shared_ptr<Gpu> gpu_;
  OwnedStream stream_ = make_stream();
  OwnedEvent computed_ = make_event();
  OwnedEvent copied_ = make_event();
  PinnedMemory memory_;
  std::byte* data_;
};

}  // namespace

std::unique_ptr<Staging> make_pinned_staging(std::shared_ptr<Gpu> gpu, std::size_t bytes) {
  return std::make_unique<PinnedStaging>(std::move(gpu), bytes);
}

}  // namespace dunlin::cuda
