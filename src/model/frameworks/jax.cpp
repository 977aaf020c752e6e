// The adapter for JAX and XLA, its compiler.
#include "model/frameworks/jax.h"

#include "model/frameworks/framework.h"

namespace warpscope {

namespace {
constexpr std::string_view kAllowTf32InJax =
    R"(run it under jax.default_matmul_precision("tensorfloat32"), and take out any precision="highest".)";
}  // namespace

const Framework kJax = {
    .packages = {"jax", "jaxlib"},
    .compiling_frames = {{"/jax/_src/compiler.py", ""}},
    .author = Author::kFramework,
    .binaries = {"/xla_cuda_plugin.", "/jaxlib/", "/jax_cuda12_plugin/", "/jax_cuda13_plugin/"},
    .launching_frames = {{"-packages/jax/", ""}},
    .pooling_binaries = {"/xla_cuda_plugin.", "/jaxlib/"},
    .remedies = {
        .fuse = "Put this code in one function under jax.jit.",
        .fuse_attention = "call jax.nn.dot_product_attention(q, k, v, implementation=\"cudnn\") on 16-bit inputs, with "
                          "your mask and scale. It has no dropout.",
        .avoid_waits = "Keep values on the GPU as arrays, and read them (float(), .item(), print) once in many steps.",
        .join_launches = "Put the loop under jax.jit with lax.scan.",
        .replay_launches = "Put the loop under jax.jit with lax.scan.",
        .move_host_work =
            "JAX starts a call while the last one runs, unless a result is read in between. So read them (float(), "
            ".item(), print) once in many steps, and prepare the data before the loop or on another thread.",
        .pin_upload = "Put the data on the GPU once, with jax.device_put before the loop, or send the next batch while "
                      "this one is computed.",
        .pin_download = "Keep the result on the GPU, and fetch only the part that the host needs.",
        .allow_tf32_in_products = kAllowTf32InJax,
        .allow_tf32_in_convolutions = kAllowTf32InJax,
        .use_half_precision = "Compute in bfloat16, and keep the parameters and the loss in float32. In flax, pass "
                              "dtype=jnp.bfloat16 to each layer.",
        .hide_communication = "Shard the arrays so that less of them crosses between GPUs.",
        .stop_recompiling = "Set JAX_EXPLAIN_CACHE_MISSES=1 to see what changed. Pad the inputs to a few fixed shapes, "
                            "and call jax.jit once, outside the loop."}};

// XLA puts a range such as "Thunk:#hlo_op=fusion.1,name=...#" around each operation.
std::string_view xla_operation_in(const NvtxStack& nvtx) {
  constexpr std::string_view kField = "hlo_op=";
  for (std::size_t depth = nvtx.size(); depth > 0; --depth) {
    const std::string_view name = nvtx[depth - 1].name;
    const std::size_t at = name.find(kField);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = name.substr(at + kField.size());
    // A command buffer is a CUDA graph of many operations, whose kernels have their names.
    return rest.starts_with("command_buffer") ? std::string_view() : rest.substr(0, rest.find_first_of(",#"));
  }
  return {};
}

}  // namespace warpscope
