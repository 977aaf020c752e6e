// Gradient checkpointing on a GPU that has room without it.

#include "analysis/changes/step_evidence.h"
#include "analysis/metrics/peaks.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

// A kernel with no counters is taken to have run at DRAM's peak. Infinite if that is not known either.
double most_dram_bytes_of(const StepEvidence& evidence, const StepEvidence::Kernel& kernel) {
  const LaunchView& view = evidence.analysis_of(kernel).view;
  const std::optional<Bandwidth> dram = dram_bandwidth(view);
  const std::optional<double> measured_ns = view[Metric::kDuration];
  if (dram && measured_ns) return dram->bytes_per_second * *measured_ns / 1e9;
  const double peak = dram_peak(evidence.gpu().info);
  return peak > 0 ? peak * kernel.time_ns / 1e9 : HUGE_VAL;
}

}  // namespace

// One kernel writes an activation and the next reads it, so all activations are no larger than the traffic with DRAM.
std::vector<Change> recomputation_changes(const StepEvidence& evidence) {
  const Step& step = evidence.step;
  NeedlessRecomputation facts{.free_bytes =
                                  static_cast<double>(step.capacity_bytes) - static_cast<double>(step.used_bytes)};
  Change change{.rule = "needless-recomputation"};
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (phase_of(*kernel.site) != Phase::kRecomputation) continue;
    if (change.edits.empty()) {
      const std::span<const Frame> callers = frames_outside_checkpoints(*kernel.site);
      change.stack.assign(std::ranges::find_if(callers, is_users_frame), callers.end());
    }
    facts.most_bytes += most_dram_bytes_of(evidence, kernel);
    change.costs_ns += kernel.time_ns;
    change.edits.push_back({kernel.call, CallEdit::Action::kRemoveWork});
    change.edits.push_back({kernel.call, CallEdit::Action::kRemoveLaunch});
  }
  if (change.edits.empty() || facts.most_bytes >= facts.free_bytes) return {};
  change.facts = facts;
  return {change};
}

}  // namespace warpscope
