// Rules about how libraries are called. All but the last need no counters.
#include "analysis/metrics/peaks.h"
#include "analysis/rules/rule.h"
#include "analysis/rules/time_model.h"
#include "analysis/rules/waste.h"
#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

double flops_of(const Evidence& evidence) {
  if (const std::optional<MatmulSizes> sizes = matmul_sizes_of(evidence.site)) return sizes->flops();
  double flops = 0;
  for (const Roofline& roofline : evidence.rooflines) flops = std::max(flops, roofline.flops);
  if (flops > 0 || evidence.tensor) return flops > 0 ? flops : evidence.tensor->flops;
  return evidence.load[Unit::kFma] * fp32_peak(evidence.gpu.info) * evidence.duration_ns.value_or(0) / 1e9;
}

// The share of its time that a product would save on the tensor cores, with inputs of this many bytes. Nothing if its
// work is not known.
std::optional<double> gain_of_fast_kernel(const Evidence& evidence, double input_bytes) {
  constexpr double kLibrarysShareOfDramPeak = 0.8;
  constexpr double kFillingAndDrainingNs = 6000;
  const double flops = flops_of(evidence);
  if (flops <= 0 || tensor_peak(evidence.gpu) <= 0 || dram_peak(evidence.gpu.info) <= 0) return std::nullopt;
  const MatmulSizes sizes = matmul_sizes_of(evidence.site).value_or(MatmulSizes{});
  const auto area = [](std::int64_t rows, std::int64_t columns) {
    return static_cast<double>(rows) * static_cast<double>(columns);
  };
  const double bytes =
      input_bytes * sizes.batch * (area(sizes.m, sizes.k) + area(sizes.k, sizes.n) + area(sizes.m, sizes.n));
  const double rate = kLibrarysShareOfTensorPeak * tensor_peak(evidence.gpu) * 2 / input_bytes;
  const double best_ns =
      kFillingAndDrainingNs +
      1e9 * std::max(flops / rate, bytes / (kLibrarysShareOfDramPeak * dram_peak(evidence.gpu.info)));
  const std::optional<double> left = quotient(best_ns, evidence.duration_ns);
  return left && *left < 1 ? std::optional(1 - *left) : std::nullopt;
}

double rate_of(const Evidence& evidence) {
  return quotient(1e9 * flops_of(evidence), evidence.duration_ns).value_or(0);
}

bool runs_on_fma_pipe(const Evidence& evidence) {
  const ProductName name(evidence.name);
  if (name.is_fp64_or_vector) return false;
  const Load& load = evidence.load;
  if (!load.complete()) return name.names_fma_pipe && name.has_fp32_inputs;
  return !load.uses_tensor_cores() && load[Unit::kFma] > load[Unit::kFp64] && name.has_fp32_inputs &&
         !name.names_tensor_cores;
}

// The fast kernels load 16 bytes at a time, which a row of any other length does not allow.
std::optional<Finding> misaligned_matmul(const Evidence& evidence) {
  constexpr double kLeastGainIfUnnamed = 0.5;
  if (!is_matrix_product(evidence.name) || runs_on_fma_pipe(evidence)) return std::nullopt;
  const ProductName name(evidence.name);
  const bool is_wide = name.has_fp32_inputs;
  const std::int64_t step = is_wide ? 4 : 8;
  const MatmulSizes sizes = matmul_sizes_of(evidence.site).value_or(MatmulSizes{});
  MisalignedMatmul facts{.flops_per_second = rate_of(evidence)};
  for (const std::int64_t size : {sizes.n, sizes.k}) {
    if (size % step != 0 && size > step) facts.odd_sizes.push_back(size);
  }
  const std::optional<double> gain = gain_of_fast_kernel(evidence, is_wide ? 4 : 2);
  if (!gain || (!name.names_narrow_loads && (facts.odd_sizes.empty() || *gain < kLeastGainIfUnnamed)))
    return std::nullopt;
  // The rows of an input matter only if it is stored transposed.
  if (facts.odd_sizes.empty() && sizes.m % step != 0) facts.odd_sizes.push_back(sizes.m);
  return Finding{.facts = std::move(facts), .gain = gain, .wastes = {Unit::kL1, Unit::kL2}};
}

std::optional<Finding> fp32_matmul(const Evidence& evidence) {
  constexpr std::int64_t kFirstWithTf32 = 8;
  if (!is_matrix_product(evidence.name) || !runs_on_fma_pipe(evidence) ||
      evidence.gpu.info.attribute("compute_capability_major") < kFirstWithTf32)
    return std::nullopt;
  const std::optional<double> gain = gain_of_fast_kernel(evidence, 4);
  if (!gain) return std::nullopt;
  const bool is_convolution = ProductName(evidence.name).is_convolution;
  return Finding{.facts = Fp32Matmul{rate_of(evidence), evidence.profile.framework_at(evidence.site), !is_convolution,
                                     is_convolution},
                 .gain = gain,
                 .wastes = {Unit::kFma, Unit::kIssue}};
}

std::optional<Finding> layout_conversion(const Evidence& evidence) {
  if (!is_layout_conversion(evidence.name) || is_one_dimensional_convolution(evidence.site)) return std::nullopt;
  return Finding{.facts = LayoutConversion{1, evidence.profile.framework_at(evidence.site)},
                 .gain = 1,
                 .wastes = {Unit::kDram, Unit::kL2}};
}

// FlashAttention 2 and the memory-efficient kernels are written for Ampere. The estimate is what wgmma gains at the
// same load of the pipe.
std::optional<Finding> attention_backend(const Evidence& evidence) {
  if (!is_ampere_attention(evidence.name) || !evidence.tensor || !evidence.tensor->forgoes_wgmma) return std::nullopt;
  const double share = evidence.tensor->share_of_peak;
  const double saved = 1 - share / evidence.load[Unit::kTensor];
  return with_gain({.facts = AttentionBackend{share, is_in_aten_operator(evidence.site) ? &kPyTorch : nullptr}},
                   evidence, {relief_of({Unit::kTensor, Unit::kL1, Unit::kIssue}, saved), saved});
}

}  // namespace

std::vector<Rule> library_rules() {
  return {
      {"misaligned-matmul", Audience::kOnlyLibraryUsers, "A matrix has a size that rules out the fast kernels",
       misaligned_matmul},
      {"fp32-matmul", Audience::kOnlyLibraryUsers, "A library multiplies FP32 matrices without the tensor cores",
       fp32_matmul},
      {"layout-conversion", Audience::kOnlyLibraryUsers, "Tensors are transposed before and after each convolution",
       layout_conversion},
      {"attention-backend", Audience::kOnlyLibraryUsers, "An attention kernel is written for an older GPU",
       attention_backend},
  };
}

}  // namespace warpscope
