// The recipes for CuPy. It reads these variables when it is imported.
#include "recipes/recipe.h"

namespace warpscope {

std::vector<Recipe> cupy_recipes() {
  constexpr Addition::Form kLine = Addition::Form::kLine;
  return {{.name = "cupy-tf32",
           .summary = "TF32 in float32 matrix products",
           .rules = {"fp32-matmul"},
           .additions = {{"import cupy", kLine, R"(os.environ["CUPY_TF32"] = "1")", "os"}}},
          {.name = "cupy-cutensor",
           .summary = "cuTENSOR for reductions and einsum, if it is installed",
           .additions = {{"import cupy", kLine, R"(os.environ["CUPY_ACCELERATORS"] = "cutensor,cub")", "os"}}}};
}

}  // namespace warpscope
