#include "backends/cuda/cuda_backend.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cuda/cross_check.hpp"
#include "backends/cuda/evaluate.hpp"
#include "backends/cuda/kernels/codec_kernels.hpp"
#include "backends/cuda/kernels/vector_kernels.hpp"
#include "backends/cuda/pinned_staging.hpp"
#include "backends/cuda/sample_passes.hpp"
#include "backends/cuda/stage.hpp"
#include "base/fail.hpp"

namespace dunlin::cuda {
namespace {

/// A is the type of a network's activations. The CPU's back end does what stays on the host.
template <class A>
class CudaBackend final : public Backend {
 public:
  using T = Real<A>;

  CudaBackend(Precision precision, int threads, bool checked)
      : precision_(precision),
        threads_(threads),
        checked_(checked),
        host_(cpu::make_backend(precision == Precision::f64 ? precision : Precision::f32, threads)),
        gpu_(std::make_shared<Gpu>(background())),
        shop_(*gpu_, precision) {
    if (checked) cross_check_vectors(*this);
  }

  Precision precision() const override { return precision_; }
  bool on_host() const override { return false; }
  std::size_t reserved_bytes() const override { return host_->reserved_bytes(); }

  std::unique_ptr<Staging> make_staging(std::size_t bytes) override {
    return make_pinned_staging(gpu_, bytes);
  }

  void* allocate(std::size_t size) override {
    const std::size_t bytes = std::max<std::size_t>(size, 1) * sizeof(T);
    void* memory = allocate_on_device(bytes);
    gpu_->clear(memory, bytes);
    return memory;
  }

  void release(void* memory) noexcept override { gpu_->note(free_when_idle<cudaFree>(memory)); }

  void write(Vector& z, std::size_t first, std::span<const double> values) override {
    gpu_->write(z.data<T>() + first, values);
  }

  void read(const Vector& z, std::size_t first, std::span<double> values) override {
    read_checked(z.data<T>() + first, values);
  }

  void evaluate(Vector& result, const Expression& expression) override {
    cuda::evaluate<T>(*gpu_, scratch_, result, expression);
  }

  double norm(const Vector& z) override {
    gpu_->sum({z.size()}, Squares<T>{{}, z.data<T>()}, into_total(/*add=*/false));
    return std::sqrt(total());
  }

  double add_penalty(const Vector& x, Range weights, Penalty penalty, Vector& g) override {
    return add_penalties(x, {&weights, 1}, penalty, g);
  }

  double add_penalties(const Vector& x, std::span<const Range> ranges, Penalty penalty,
                       Vector& g) override {
    gpu_->clear(total_.array<double>(1), sizeof(double));
    for (const auto [first, size] : ranges) {
      gpu_->sum({size}, Penalize<T>{{}, x.data<T>() + first, penalty, g.data<T>() + first},
                into_total(/*add=*/true));
    }
    return total();
  }

  void encode(Codec codec, const Vector& z, std::span<Word> message) override {
    if (codec.kind == Codec::Kind::top_k) {
      if (on_host_.size() < z.size()) on_host_ = Vector(*host_, z.size());
      gpu_->read(z.data<T>(), std::span(on_host_.data<T>(), z.size()));
      return host_->encode(codec, on_host_.part({0, z.size()}), message);
    }
    if (!gpu_->reserve(scratch_, message.size_bytes())) return;
    Word* words = scratch_.array<Word>(message.size());
    gpu_->each(message.size(), Encode<T>{codec, z.data<T>(), z.size(), words});
    gpu_->read(words, message);
  }

  void add_decoded(Codec codec, std::span<const Word> message, double scale, Vector& z) override {
    if (!gpu_->reserve(scratch_, message.size_bytes())) return;
    Word* words = scratch_.array<Word>(message.size());
    gpu_->write(words, message);
    const AddDecoded<T> kernel{codec, words, static_cast<T>(scale), z.data<T>(), z.size()};
    gpu_->each(kernel.threads(), kernel);
  }

  // Recomputing saves memory, which a GPU has, at the cost of passes over it, which bound a step.
  nn::Plan admit(nn::Plan plan) override {
    plan.replay_size = SIZE_MAX;
    if (checked_) cross_check_network(*this, plan, threads_);
    return plan;
  }

  // The host gathers a batch while the GPU is still in the backward pass of the one before.
  void load(const Batch& batch, const nn::Pass& pass) override {
    const std::size_t size = batch.rows.size() * batch.inputs.samples.shape.size();
    gpu_->wait(batch_copied_);
    Vector gathered = Vector::view(*host_, batch_.array<T>(size), size);
    host_->load(batch, {gathered, gathered, std::array<std::size_t, 1>{}, pass.samples});
    T* copy = scratch_.array<T>(size);
    gpu_->copy(copy, gathered.data(), size * sizeof(T), batch_copied_);
    gpu_->each(size, Convert<T, A>{copy, activations<A>(pass, nn::Plan::input)});
  }

  void read_buffer(const nn::Pass& pass, nn::Buffer buffer, std::span<double> values) override {
    read_checked(activations<A>(pass, buffer), values);
  }

  void write_buffer(const nn::Pass& pass, nn::Buffer buffer,
                    std::span<const double> values) override {
    gpu_->write(activations<A>(pass, buffer), values);
  }

  std::unique_ptr<nn::Stage> make_stage(const nn::Operation& op, std::size_t capacity) override {
    return cuda::make_stage<A>(shop_, op, capacity);
  }

  std::unique_ptr<dictionary::SamplePasses> make_sample_passes(std::size_t n) override {
    return cuda::make_sample_passes<T>(shop_, n);
  }

  void split_on_host(
      Range all, const std::function<void(const dictionary::HostProduct&, Range)>& work) override {
    host_->split_on_host(all, work);
  }

 private:
  template <class S>
  void read_checked(const S* from, std::span<double> values) {
    gpu_->read(from, values);
    gpu_->report();
  }

  Store<double, 1> into_total(bool add) { return {{}, total_.array<double>(1), {1, 1}, add}; }

  double total() {
    double value = 0;
    read_checked(total_.array<double>(1), one_number(value));
    return value;
  }

  Precision precision_;
  int threads_;
  bool checked_;
  std::unique_ptr<Backend> host_;
  std::shared_ptr<Gpu> gpu_;
  Workshop shop_;
  DeviceMemory scratch_;
  DeviceMemory total_;
  PinnedMemory batch_;
  OwnedEvent batch_copied_ = make_event();
  Vector on_host_{*host_, 0};
};

void require_gpu(cudaError_t status) {
  if (status == cudaSuccess) return;
  refuse("--device cuda found no GPU that it can use (CUDA says: {})", cudaGetErrorString(status));
}

void select_gpu(int node_rank, Precision precision) {
  int count = 0;
  require_gpu(cudaGetDeviceCount(&count));
  if (count == 0) require_gpu(cudaErrorNoDevice);
  const int number = node_rank % count;
  // A cluster's GPU may serve one process at a time.
  require_gpu(cudaSetDevice(number));
  int generation = 0;
  check(cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor, number),
        "describe the GPU");
  if (precision == Precision::bf16 && generation < 8) {
    refuse("--precision bf16 needs a GPU of compute capability 8.0 or later; use f32 here");
  }
}

}  // namespace

std::unique_ptr<Backend> make_backend(Precision precision, int threads, GpuOptions options) {
  select_gpu(options.node_rank, precision);
  const auto make = [&]<class A>(A /*zero*/) -> std::unique_ptr<Backend> {
    return std::make_unique<CudaBackend<A>>(precision, threads, options.checked);
  };
  return precision == Precision::bf16 ? make(Bf16{}) : with_element_type(precision, make);
}

}  // namespace dunlin::cuda
