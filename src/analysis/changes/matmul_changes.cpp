// Changes to how libraries are called for matrix products and convolutions.
#include <cmath>
#include <utility>

#include "analysis/changes/step_evidence.h"

namespace warpscope {
namespace {

// The finding of a library's kernel that is also a change to the step.
std::optional<Change> change_of(const StepEvidence& evidence, const StepEvidence::Kernel& kernel) {
  if (is_users_own(kernel.name, *kernel.site)) return std::nullopt;
  for (const Finding& finding : evidence.analysis_of(kernel).advice.findings) {
    std::optional<ChangeFacts> facts;
    if (const auto* misaligned = std::get_if<MisalignedMatmul>(&finding.facts)) facts = *misaligned;
    if (const auto* fp32 = std::get_if<Fp32Matmul>(&finding.facts))
      facts = Fp32Matmul{fp32->flops_per_second, evidence.is_pytorch};
    if (finding.is<LayoutConversion>()) facts = LayoutConversion{0, evidence.is_pytorch};
    if (!facts) continue;
    Change change = evidence.change_at(kernel.launch->site.call_site, finding.rule, std::move(*facts));
    change.costs_ns = kernel.time_ns;
    change.saves_ns = kernel.time_ns * finding.gain.value_or(0);
    return change;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Change> matmul_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    std::optional<Change> change = change_of(evidence, kernel);
    if (!change) continue;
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
