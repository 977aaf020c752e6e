// The part of PyTorch's adapter that knows which operators have a faster form.
#include <algorithm>
#include <numeric>

#include "model/frameworks/framework.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

bool is_within(const CallSite& site, std::initializer_list<std::string_view> operators) {
  return std::ranges::find_first_of(site.operators, operators) != site.operators.end();
}

}  // namespace

bool is_backward_of_indexing(std::string_view kernel, const CallSite& site) {
  return has_any(kernel, {"indexing_backward_kernel"}) && site.is_backward;
}

std::optional<MatmulSizes> product_in_convolution(const CallSite& site) {
  constexpr std::size_t kLeastRank = 3;
  if (site.is_backward || site.operator_name() != "aten::cudnn_convolution" || site.shapes.size() < 2)
    return std::nullopt;
  const std::vector<std::int64_t>& input = site.shapes[0];
  const std::vector<std::int64_t>& weight = site.shapes[1];
  if (input.size() < kLeastRank ||
      !std::equal(input.begin() + 1, input.end(), weight.begin() + (weight.empty() ? 0 : 1), weight.end()))
    return std::nullopt;
  const double depth = std::accumulate(input.begin() + 1, input.end(), 1.0, [](double count, std::int64_t size) {
    return count * static_cast<double>(size);
  });
  return MatmulSizes{1, input.front(), weight.front(), static_cast<std::int64_t>(std::clamp(depth, 0.0, 1e15))};
}

bool is_in_fused_attention(const CallSite& site) { return is_within(site, {"aten::scaled_dot_product_attention"}); }

bool gathers_rows(const CallSite& site) {
  return is_within(site, {"aten::index_select", "aten::gather", "aten::index"});
}

bool scales_elements(const CallSite& site) { return is_within(site, {"aten::mul", "aten::mul_"}); }

// Both operators take the sums first and the rows last.
std::int64_t rows_added_to_each(const CallSite& site) {
  if (!starts_with_any(site.operator_name(), {"aten::scatter_add", "aten::index_add"})) return 0;
  std::vector<std::vector<std::int64_t>> matrices;
  std::ranges::copy_if(site.shapes, std::back_inserter(matrices), [](const auto& shape) { return shape.size() == 2; });
  if (matrices.size() < 2 || matrices.front()[0] <= 0 || matrices.front()[1] != matrices.back()[1]) return 0;
  return matrices.back()[0] / matrices.front()[0];
}

constinit const std::string_view kRepeatedIndicesRemedy =
    "Write x.index_select(0, indices) in place of x[indices]. That adds them in parallel, in an order that varies from "
    "run to run.";

constinit const std::string_view kPatchConvolutionRemedy =
    "If it has no padding, write F.linear(x.flatten(1), conv.weight.flatten(1), conv.bias), which gives the same "
    "values without the output's sizes of 1.";

constinit const std::string_view kSparseProductRemedy =
    "If the indices and weights are the same in each step, make a sparse matrix of them once with "
    "torch.sparse_coo_tensor(...).coalesce().to_sparse_csr(), and multiply by it. The layers of torch_geometric take "
    "that matrix, transposed, in place of edge_index. Normalise it once too, and pass normalize=False.";

}  // namespace warpscope
