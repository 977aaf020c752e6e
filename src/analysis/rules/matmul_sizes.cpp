#include "analysis/rules/matmul_sizes.h"

#include "model/names.h"

namespace warpscope {

std::optional<MatmulSizes> matmul_sizes_of(const CallSite& site) {
  const std::string_view name = site.operator_name();
  const bool adds =
      name.starts_with("aten::addmm") || name.starts_with("aten::baddbmm") || name == "aten::_addmm_activation";
  const std::size_t first = adds ? 1 : 0;
  if ((!adds && name != "aten::mm" && name != "aten::bmm") || site.shapes.size() < first + 2) return std::nullopt;
  const std::vector<std::int64_t>& left = site.shapes[first];
  const std::vector<std::int64_t>& right = site.shapes[first + 1];
  if (left.size() < 2 || right.size() != left.size()) return std::nullopt;
  return MatmulSizes{left.size() > 2 ? static_cast<double>(left.front()) : 1, left.end()[-2], right.back(),
                     left.back()};
}

bool has_fp32_inputs(std::string_view matmul_kernel) {
  return has_any(matmul_kernel, {"sgemm", "_ffma", "f32f32_f32f32", "f32f32_tf32", "tf32", "s1688gemm_"}) &&
         !has_any(matmul_kernel, {"f16", "bf16"});
}

}  // namespace warpscope
