#include "backends/cpu/cpu_backend.hpp"

#include "backends/cpu/batch_loader.hpp"
#include "backends/cpu/dictionary_passes.hpp"
#include "backends/cpu/evaluate.hpp"
#include "backends/cpu/kernels/codec_kernels.hpp"
#include "backends/cpu/kernels/vector_kernels.hpp"
#include "backends/cpu/onednn.hpp"
#include "backends/cpu/stages.hpp"
#include "base/fail.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace dunlin::cpu {
namespace {

template <class T>
class CpuBackend final : public Backend {
 public:
  CpuBackend(Precision precision, int threads) : team_(threads, precision, background()) {}

  Precision precision() const override { return team_.precision(); }

  void* allocate(std::size_t size) override {
    Memory memory(size * sizeof(T));
    void* address = memory.data();
    vectors_.emplace(address, std::move(memory));
    return address;
  }

  void release(void* memory) noexcept override { vectors_.erase(memory); }

  std::size_t reserved_bytes() const override {
    std::size_t bytes = team_.reserved_bytes();
    for (const auto& [address, memory] : vectors_) bytes += memory.size();
    return bytes;
  }

  void write(Vector& z, std::size_t first, std::span<const double> values) override {
    std::copy(values.begin(), values.end(), z.data<T>() + first);
  }

  void read(const Vector& z, std::size_t first, std::span<double> values) override {
    std::copy_n(z.data<T>() + first, values.size(), values.begin());
  }

  void evaluate(Vector& result, const Expression& expression) override {
    cpu::evaluate<T>(team_, result, expression);
  }

  double norm(const Vector& z) override {
    return std::sqrt(team_.sum({0, z.size()}, [&](Range part) {
      return vector_kernels<T>().sum_of_squares(z.data<T>() + part.first, part.size);
    }));
  }

  double add_penalty(const Vector& x, Range weights, Penalty penalty, Vector& g) override {
    return team_.sum(weights, [&](Range part) {
      return vector_kernels<T>().add_penalty(x.data<T>() + part.first, penalty,
                                             g.data<T>() + part.first, part.size);
    });
  }

  void encode(Codec codec, const Vector& z, std::span<std::uint32_t> message) override {
    auto* scratch = team_.shared().array<std::uint32_t>(codec.kept > 0 ? z.size() : 0);
    split_message(codec, z.size(), [&](Range part, std::size_t word) {
      codec_kernels<T>().encode(codec, z.data<T>() + part.first, part.size, &message[word],
                                scratch);
    });
  }

  void add_decoded(Codec codec, std::span<const std::uint32_t> message, double scale,
                   Vector& z) override {
    split_message(codec, z.size(), [&](Range part, std::size_t word) {
      codec_kernels<T>().add_decoded(codec, &message[word], static_cast<T>(scale),
                                     z.data<T>() + part.first, part.size);
    });
  }

  void load(const Batch& batch, const nn::Pass& pass) override {
    load_batch(team_, batch, pass.at<T>(nn::Plan::input));
  }

  std::unique_ptr<nn::Stage> make_stage(const nn::Operation& op, std::size_t capacity) override {
    if (op.kind == nn::Operation::Kind::dense) return make_dense_stage<T>(team_, op);
    return make_image_stage<T>(team_, op, capacity);
  }

  std::unique_ptr<dictionary::SamplePasses> make_sample_passes(std::size_t n) override {
    return cpu::make_sample_passes<T>(team_, n);
  }

  void split_on_host(
      Range all, const std::function<void(const dictionary::HostProduct&, Range)>& work) override {
    team_.split(all, 1, [&](Worker& worker, Range part) {
      const auto multiply = [&](const float* a, const float* b, float* c, std::size_t rows,
                                std::size_t depth, std::size_t columns) {
        worker.multiply_unrounded(
            {operand(a, rows, depth), operand(b, depth, columns), Matrix<float>{c, rows, columns}});
      };
      work(multiply, part);
    });
  }

 private:
  /// Calls work(elements, their first word). Only signs come in blocks that threads can share.
  template <class Work>
  void split_message(Codec codec, std::size_t size, const Work& work) {
    const bool blocks = codec.kind == Codec::Kind::sign;
    team_.split(
        {0, size}, blocks ? 32 * Codec::sign_block : size,
        [&](Worker& /*worker*/, Range part) { work(part, blocks ? codec.words(part.first) : 0); });
  }

  Team team_;
  std::map<void*, Memory> vectors_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(Precision precision, int threads) {
  if (precision == Precision::bf16 && !has_bf16()) {
    refuse("--precision bf16 needs a processor with AVX-512 BF16 or AMX; use f32 here");
  }
  if (precision == Precision::f64) return std::make_unique<CpuBackend<double>>(precision, threads);
  return std::make_unique<CpuBackend<float>>(precision, threads);
}

}  // namespace dunlin::cpu
