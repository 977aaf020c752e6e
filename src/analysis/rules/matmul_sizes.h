#pragma once

#include <optional>

#include "model/call_site.h"

namespace warpscope {

// The sizes of a matrix product, from its operator's shapes.
struct MatmulSizes {
  double batch = 1;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  [[nodiscard]] double flops() const {
    return 2 * batch * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k);
  }
};

std::optional<MatmulSizes> matmul_sizes_of(const CallSite& site);

bool has_fp32_inputs(std::string_view matmul_kernel);

}  // namespace warpscope
