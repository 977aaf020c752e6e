// Changes to how libraries are called for matrix products and convolutions.
#include <cmath>
#include <utility>

#include "analysis/changes/step_evidence.h"
#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

// The finding of a library's kernel that is also a change to the step.
std::optional<Change> matmul_change(const StepEvidence& evidence, const StepEvidence::Kernel& kernel) {
  if (kernel.is_users_own) return std::nullopt;
  for (const Finding& finding : evidence.analysis_of(kernel).diagnosis.findings) {
    std::optional<ChangeFacts> facts;
    if (const auto* misaligned = std::get_if<MisalignedMatmul>(&finding.facts)) facts = *misaligned;
    if (const auto* fp32 = std::get_if<Fp32Matmul>(&finding.facts)) facts = *fp32;
    if (const auto* layout = std::get_if<LayoutConversion>(&finding.facts)) facts = *layout;
    if (!facts) continue;
    Change change = evidence.change_at(kernel.launch->site.call_site, finding.rule, std::move(*facts));
    change.costs_ns = kernel.time_ns;
    change.edits = {{kernel.call, CallEdit::Action::kShortenWork, 1 - finding.gain.value_or(0)}};
    return change;
  }
  return std::nullopt;
}

// Both are of one rule, and the sum's costs include the other's already.
void add_facts(Change& whole, const Change& part) {
  ChangeFacts& sum = whole.facts;
  const ChangeFacts& more = part.facts;
  const auto add_rate = [&](double& rate, double other) {
    rate += (other - rate) * part.costs_ns / std::max(whole.costs_ns, 1.0);
  };
  if (auto* misaligned = std::get_if<MisalignedMatmul>(&sum))
    add_rate(misaligned->flops_per_second, std::get<MisalignedMatmul>(more).flops_per_second);
  if (auto* conversion = std::get_if<LayoutConversion>(&sum))
    conversion->launches += std::get<LayoutConversion>(more).launches;
  if (auto* fp32 = std::get_if<Fp32Matmul>(&sum)) {
    add_rate(fp32->flops_per_second, std::get<Fp32Matmul>(more).flops_per_second);
    fp32->has_products |= std::get<Fp32Matmul>(more).has_products;
    fp32->has_convolutions |= std::get<Fp32Matmul>(more).has_convolutions;
  }
}

// The tensor cores are twice as fast on 16 bits, and a kernel that is bound by DRAM has about half as much to move.
// With attention the change also picks other kernels, which can be slower, so only `try` can tell.
void add_half_precision(const StepEvidence& evidence, std::vector<Change>& changes) {
  constexpr double kLeastShareInProducts = 0.2;
  constexpr double kShareKept = 0.6;
  constexpr double kLeastDramLoad = 0.5;
  if (evidence.gpu().info.attribute("compute_capability_major") < 8) return;
  const StepEvidence::Kernel* longest = nullptr;
  WideTensors facts;
  double all_products_ns = 0;
  Edits edits;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (is_in_fused_attention(*kernel.site)) return;
    if (kernel.is_users_own || phase_of(*kernel.site) == Phase::kOptimizer) continue;
    const ProductName name(kernel.name);
    const bool is_product = is_matrix_product(kernel.name) && name.has_fp32_inputs && name.names_tensor_cores;
    if (is_matrix_product(kernel.name)) all_products_ns += kernel.time_ns;
    if (is_product) facts.products_ns += kernel.time_ns;
    if (is_product && (longest == nullptr || kernel.time_ns > longest->time_ns)) longest = &kernel;
    if (is_product || Load(evidence.analysis_of(kernel).view)[Unit::kDram] >= kLeastDramLoad)
      edits.push_back({kernel.call, CallEdit::Action::kShortenWork, kShareKept});
  }
  if (longest == nullptr || facts.products_ns < kLeastShareInProducts * evidence.time.kernel_ns) return;
  // A program whose products mostly have 16 bits has kept the others wider on purpose.
  if (2 * facts.products_ns < all_products_ns) return;
  Change change = evidence.change_at(longest->launch->site.call_site, "half-precision", facts);
  if (remedy_in(change.framework, &Remedies::use_half_precision).empty()) return;
  // The change goes around the call of the whole model.
  const std::span<const Frame> callers = frames_outside_modules(*longest->site);
  change.stack.assign(std::ranges::find_if(callers, is_users_frame), callers.end());
  change.costs_ns = evidence.time.kernel_ns;
  change.edits = std::move(edits);
  changes.push_back(std::move(change));
}
}  // namespace

std::vector<Change> matmul_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    const std::optional<Change> change = matmul_change(evidence, kernel);
    if (!change) continue;
    const std::size_t known = changes.size();
    Change& sum = add_up(changes, *change);
    if (changes.size() == known) add_facts(sum, *change);
  }

  // One setting fixes these everywhere, so they are one change, at the line where they cost most.
  for (const char* rule : {"layout-conversion", "fp32-matmul"}) {
    std::ranges::stable_sort(changes, std::greater{}, &Change::costs_ns);
    const auto first = std::ranges::find(changes, rule, &Change::rule);
    for (auto other = first; other != changes.end(); ++other) {
      if (other == first || other->rule != rule) continue;
      first->costs_ns += other->costs_ns;
      std::ranges::move(std::exchange(other->edits, {}), std::back_inserter(first->edits));
      add_facts(*first, *other);
    }
  }
  std::erase_if(changes, [](const Change& change) { return change.edits.empty(); });
  add_half_precision(evidence, changes);
  return changes;
}

}  // namespace warpscope
