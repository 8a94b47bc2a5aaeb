#include "backends/cpu/onednn.hpp"

#include "backends/cpu/memory.hpp"
#include "backends/cpu/onednn_plans.hpp"

#include <array>
#include <map>
#include <unordered_map>

namespace dunlin::cpu {
namespace {

bool supports(dnnl::cpu_isa isa) {
  // The value of each instruction set contains the bits of those that it extends.
  const auto bits = static_cast<unsigned>(isa);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
}

template <class T>
dnnl::memory::desc describe(Matrix<T> m) {
  using Element = dnnl::memory::data_type;
  const auto dim = [](std::size_t value) { return static_cast<dnnl::memory::dim>(value); };
  return {{dim(m.rows), dim(m.columns)},
          sizeof(T) == sizeof(float) ? Element::f32 : Element::bf16,
          {dim(m.row_step), dim(m.column_step)}};
}

}  // namespace

Vectors widest_vectors() {
  if (supports(dnnl::cpu_isa::avx512_core)) return Vectors::avx512;
  return supports(dnnl::cpu_isa::avx2) ? Vectors::avx2 : Vectors::baseline;
}

bool has_bf16() { return supports(dnnl::cpu_isa::avx512_core_bf16); }

bool has_amx() { return supports(dnnl::cpu_isa::avx512_core_amx); }

class OneDnn::Cache {
 public:
  template <class T>
  void multiply(Matrix<const T> a, Matrix<const T> b, Matrix<float> c, bool add) {
    const Key key{sizeof(T),     c.rows,     c.columns,     a.columns,  a.row_step,
                  a.column_step, b.row_step, b.column_step, c.row_step, add ? 1U : 0U};
    Kernel& kernel = kernels_[key];
    if (!kernel.matmul) kernel = generate(describe(a), describe(b), describe(c), add);
    const auto bind = [&](int argument, const void* data) {
      kernel.arguments.at(argument).set_data_handle(const_cast<void*>(data));
    };
    bind(DNNL_ARG_SRC, a.data);
    bind(DNNL_ARG_WEIGHTS, b.data);
    bind(DNNL_ARG_DST, c.data);
    bind(DNNL_ARG_SCRATCHPAD, scratch_.array<std::byte>(kernel.scratch_bytes));
    kernel.matmul.execute(stream_, kernel.arguments);
  }

 private:
  using Key = std::array<std::size_t, 10>;
  using Desc = dnnl::memory::desc;

  struct Kernel {
    dnnl::matmul matmul;
    std::unordered_map<int, dnnl::memory> arguments;
    std::size_t scratch_bytes = 0;
  };

  Kernel generate(const Desc& a, const Desc& b, const Desc& c, bool add) const {
    dnnl::primitive_attr attributes = with_own_scratch();
    dnnl::post_ops afterwards;
    if (add) afterwards.append_sum();
    attributes.set_post_ops(afterwards);
    const auto planned = plan<dnnl::matmul>(engine_, attributes, a, b, c);
    const auto unbound = [&](const Desc& desc) { return dnnl::memory(desc, engine_, nullptr); };
    return {dnnl::matmul(planned),
            {{DNNL_ARG_SRC, unbound(a)},
             {DNNL_ARG_WEIGHTS, unbound(b)},
             {DNNL_ARG_DST, unbound(c)},
             {DNNL_ARG_SCRATCHPAD, unbound(planned.scratchpad_desc())}},
            planned.scratchpad_desc().get_size()};
  }

  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  std::map<Key, Kernel> kernels_;
  Scratch scratch_;
};

OneDnn::OneDnn() : cache_(std::make_unique<Cache>()) {}
OneDnn::~OneDnn() = default;

void OneDnn::multiply(const Product<float>& product) {
  cache_->multiply(product.a, product.b, product.c, product.add);
}

void OneDnn::multiply(Matrix<const std::uint16_t> a, Matrix<const std::uint16_t> b, Matrix<float> c,
                      bool add) {
  cache_->multiply(a, b, c, add);
}

}  // namespace dunlin::cpu
