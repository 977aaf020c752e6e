// Changes to how libraries are called for matrix products and convolutions.
#include <cmath>
#include <utility>

#include "analysis/changes/step_evidence.h"

namespace warpscope {
namespace {
// What libraries reach on large, well-formed problems. The peak itself assumes a clock that the power limit does not
// allow.
constexpr double kReachableShareOfTensorPeak = 0.65;
constexpr double kReachableShareOfDramPeak = 0.8;
// Filling and draining the pipeline.
constexpr double kShortestMatmulNs = 6000;

double flops_of(const StepEvidence& evidence, const StepEvidence::Kernel& kernel) {
  if (const std::optional<MatmulSizes> sizes = matmul_sizes_of(*kernel.site)) return sizes->flops();
  double flops = 0;
  for (const Roofline& roofline : evidence.analysis_of(kernel).rooflines) flops = std::max(flops, roofline.flops);
  return flops;
}

// On the tensor cores, with inputs of this many bytes. Infinite if the work is not known.
double best_time_ns(const StepEvidence& evidence, const StepEvidence::Kernel& kernel, double input_bytes) {
  const double flops = flops_of(evidence, kernel);
  if (flops <= 0 || evidence.tensor_peak() <= 0 || evidence.dram_peak() <= 0) return HUGE_VAL;
  const MatmulSizes sizes = matmul_sizes_of(*kernel.site).value_or(MatmulSizes{});
  const auto area = [](std::int64_t rows, std::int64_t columns) {
    return static_cast<double>(rows) * static_cast<double>(columns);
  };
  const double bytes =
      input_bytes * sizes.batch * (area(sizes.m, sizes.k) + area(sizes.k, sizes.n) + area(sizes.m, sizes.n));
  const double rate = kReachableShareOfTensorPeak * evidence.tensor_peak() * 2 / input_bytes;
  return kShortestMatmulNs + 1e9 * std::max(flops / rate, bytes / (kReachableShareOfDramPeak * evidence.dram_peak()));
}

// The fast kernels load 16 bytes at a time, which a row of any other length does not allow.
std::optional<Change> misaligned_matmul(const StepEvidence& evidence, const StepEvidence::Kernel& kernel) {
  constexpr double kLeastTimesSlower = 2;
  const bool is_wide = has_fp32_inputs(kernel.name);
  const std::int64_t step = is_wide ? 4 : 8;
  const bool says_so = has_any(kernel.name, {"align1", "align2"}) ? !has_any(kernel.name, {"align16"})
                                                                  : !is_wide && has_any(kernel.name, {"align4"});
  const MatmulSizes sizes = matmul_sizes_of(*kernel.site).value_or(MatmulSizes{});
  MisalignedMatmul facts{.flops_per_second = 1e9 * flops_of(evidence, kernel) / kernel.time_ns};
  for (const std::int64_t size : {sizes.n, sizes.k}) {
    if (size % step != 0 && size > step) facts.odd_sizes.push_back(size);
  }
  const double best_ns = best_time_ns(evidence, kernel, is_wide ? 4 : 2);
  if (!says_so && (facts.odd_sizes.empty() || kernel.time_ns < kLeastTimesSlower * best_ns)) return std::nullopt;
  // The rows of an input matter only if it is stored transposed.
  if (facts.odd_sizes.empty() && sizes.m % step != 0) facts.odd_sizes.push_back(sizes.m);
  Change change = evidence.change_at(kernel.launch->site.call_site, "misaligned-matmul", std::move(facts));
  change.saves_ns = kernel.time_ns - best_ns;
  return change;
}

bool runs_on_fma_pipe(const StepEvidence& evidence, const StepEvidence::Kernel& kernel) {
  if (has_any(kernel.name, {"dgemm", "f64", "gemv"})) return false;
  const Load load(evidence.analysis_of(kernel).view);
  if (load.complete())
    return !load.uses_tensor_cores() && load[Unit::kFma] > load[Unit::kFp64] && has_fp32_inputs(kernel.name) &&
           !has_any(kernel.name, {"tensorop", "tf32"});
  return has_any(kernel.name, {"sgemm", "_ffma"});
}

std::optional<Change> fp32_matmul(const StepEvidence& evidence, const StepEvidence::Kernel& kernel) {
  constexpr std::int64_t kFirstWithTf32 = 8;
  if (evidence.profile.gpus[evidence.step.gpu].info.attribute("compute_capability_major") < kFirstWithTf32)
    return std::nullopt;
  Change change =
      evidence.change_at(kernel.launch->site.call_site, "fp32-matmul",
                         Fp32Matmul{1e9 * flops_of(evidence, kernel) / kernel.time_ns, evidence.is_pytorch});
  change.saves_ns = kernel.time_ns - best_time_ns(evidence, kernel, 4);
  return change;
}
}  // namespace

std::vector<Change> matmul_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    std::optional<Change> change;
    if (has_any(kernel.name, {"nchwToNhwc", "nhwcToNchw", "ncdhwToNdhwc", "ndhwcToNcdhw"})) {
      change = evidence.change_at(kernel.launch->site.call_site, "layout-conversion",
                                  LayoutConversion{0, evidence.is_pytorch});
      change->saves_ns = kernel.time_ns;
    } else if (is_matrix_product(kernel.name) && !is_users_own(kernel.name, *kernel.site) && kernel.time_ns > 0) {
      change = runs_on_fma_pipe(evidence, kernel) ? fp32_matmul(evidence, kernel) : misaligned_matmul(evidence, kernel);
    }
    if (!change || change->saves_ns <= 0) continue;
    change->costs_ns = kernel.time_ns;
    if (auto* conversion = std::get_if<LayoutConversion>(&add_up(changes, std::move(*change)).facts))
      ++conversion->launches;
  }

  // One setting mends these everywhere, so they are one change, at the line where they cost most.
  for (const char* rule : {"layout-conversion", "fp32-matmul"}) {
    std::ranges::stable_sort(changes, std::greater{}, &Change::saves_ns);
    const auto first = std::ranges::find(changes, rule, &Change::rule);
    for (auto other = first; other != changes.end(); ++other) {
      if (other == first || other->rule != rule) continue;
      first->costs_ns += other->costs_ns;
      first->saves_ns += std::exchange(other->saves_ns, 0);
      if (auto* conversion = std::get_if<LayoutConversion>(&first->facts))
        conversion->launches += std::get<LayoutConversion>(other->facts).launches;
    }
  }
  for (Change& change : changes) change.saves_ns = evidence.saving_on_gpu(change.saves_ns);
  return changes;
}

}  // namespace warpscope
