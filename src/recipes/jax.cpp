// The recipes for JAX. It reads these variables when it is imported.
#include "recipes/recipe.h"

namespace warpscope {

std::vector<Recipe> jax_recipes() {
  constexpr Addition::Form kLine = Addition::Form::kLine;
  return {
      {.name = "jax-bf16-products",
       .summary = "float32 matrix products take bfloat16 inputs",
       .rules = {"fp32-matmul"},
       .additions = {{"import jax", kLine, R"(os.environ["JAX_DEFAULT_MATMUL_PRECISION"] = "BF16_BF16_F32")", "os"}}},
      {.name = "jax-cublas",
       .summary = "cuBLAS in place of XLA's own matrix products",
       .additions = {{"import jax", kLine,
                      R"(os.environ["XLA_FLAGS"] = os.getenv("XLA_FLAGS", "") + " --xla_gpu_enable_triton_gemm=false")",
                      "os"}}}};
}

}  // namespace warpscope
