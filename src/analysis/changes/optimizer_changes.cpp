// An optimizer's step that its framework can run as one kernel.

#include "analysis/changes/step_evidence.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {

std::vector<Change> optimizer_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    const FusedOptimizer fused = fused_optimizer_for(*kernel.site);
    if (fused.remedy.empty()) continue;
    Change change = evidence.change_at(kernel.launch->site.call_site, "unfused-optimizer",
                                       UnfusedOptimizer{.remedy = fused.remedy});
    change.costs_ns = kernel.time_ns;
    change.edits = {{kernel.call, CallEdit::Action::kShortenWork, fused.share_of_traffic}};
    // The fused optimizer makes the launches of one operation over all tensors, so all others go.
    if (!fused.is_in_kept_launch) change.edits.push_back({kernel.call, CallEdit::Action::kRemoveLaunch});
    ++std::get<UnfusedOptimizer>(add_up(changes, std::move(change)).facts).launches;
  }
  return changes;
}

}  // namespace warpscope
