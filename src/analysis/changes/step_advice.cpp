#include "analysis/changes/step_advice.h"

#include <set>

#include "analysis/changes/step_evidence.h"
#include "analysis/metrics/peaks.h"
#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {
constexpr std::pair<std::string_view, std::string_view> kStepRules[] = {
    {"unfused-chain", "Kernels hand large tensors to each other through memory"},
    {"uncompiled-model",
     "Many functions of a model have such chains, and one call of its compiler would fuse them all"},
    {"half-precision", "A model computes in TF32 on FP32 tensors, where 16 bits would halve its time and traffic"},
    {"repeated-indices", "The backward pass of an indexing adds up repeated indices one after another"},
    {"patch-convolution", "A convolution whose window is its whole input is a matrix product"},
    {"gather-scatter", "Rows are gathered, scaled and added up again, which is one sparse product"},
    {"unfused-optimizer", "The optimizer passes over its tensors once for each operation"},
    {"needless-recomputation", "Activations are computed twice, though the GPU has room to keep them"},
    {"host-sync", "The host waits for the GPU, which then has nothing queued"},
    {"launch-bound", "Kernels are shorter than the time that it takes to launch them"},
    {"host-bound", "The GPU waits for work that the host does itself"},
    {"recompiling", "The GPU waits while a compiler runs again in the middle of the loop"},
    {"data-loader", "The GPU waits for a DataLoader's next batch"},
    {"garbage-collection", "The GPU waits while Python collects garbage"},
    {"allocator", "The GPU waits while the driver allocates or frees memory"},
    {"checkpoint", "The GPU waits while a checkpoint is written"},
    {"pageable-copy", "A large copy comes from, or goes to, memory that is not pinned"},
    {"exposed-communication", "Collectives run with no kernel beside them"},
};

// Only the best finding of each kernel, since the gains of several overlap.
std::vector<Change> kernel_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    const std::optional<Finding>& lead = evidence.analysis_of(kernel).diagnosis.verdict.lead;
    if (!lead || lead->rank != Rank::kCause || !lead->gain || lead->gain_is_local) continue;
    // What else a library's caller can change, the rules about the whole step see better.
    if (!kernel.is_users_own && !lead->is<AttentionBackend>() && !lead->is<HostMemory>()) continue;
    // A launch this short is as long as its start and its end, whatever its grid.
    constexpr double kShortestKernelNs = 2000;
    const std::string& name = evidence.profile.names_of(*kernel.launch).templated;
    Change change = evidence.change_at(kernel.launch->site.call_site, lead->rule, KernelFault{name, *lead});
    if (lead->line) change.stack.insert(change.stack.begin(), {lead->line->file, lead->line->line, name});
    change.costs_ns = kernel.time_ns;
    const double gain = std::clamp(1 - kShortestKernelNs / std::max(kernel.time_ns, 1.0), 0.0, *lead->gain);
    change.edits = {{kernel.call, CallEdit::Action::kShortenWork, 1 - gain}};
    add_up(changes, std::move(change));
  }

  return changes;
}

void add_lines(const StepEvidence& evidence, StepAdvice& advice) {
  std::map<std::string, std::pair<StepAdvice::Line, std::map<std::string, double>>> by_line;
  double all_ns = 0;
  double attributed_ns = 0;
  for (const StepCall& call : evidence.step.calls) {
    const CallSite& site = evidence.profile.call_sites[call.site];
    const Frame* frame = site.users_frame();
    const double time_ns = evidence.time.time_of(call);
    all_ns += time_ns;
    if (frame == nullptr || time_ns == 0) continue;
    attributed_ns += frame->line > 0 ? time_ns : 0;
    auto& [line, by_operator] = by_line[describe(*frame)];
    line.frame = *frame;
    line.time_ns += time_ns;
    line.backward_ns += site.is_backward ? time_ns : 0;
    line.launches += call.kind == StepCall::Kind::kKernel ? 1 : 0;
    const Launch* launch = evidence.profile.find_launch(call.launch);
    std::string what(site.operator_name());
    if (what.empty()) what = launch != nullptr ? evidence.profile.names_of(*launch).templated : "copy";
    by_operator[what] += time_ns;
  }
  advice.attributed_share = attributed_ns / std::max(all_ns, 1.0);
  for (auto& [name, entry] : by_line) {
    entry.first.costliest_operator =
        std::ranges::max_element(entry.second, {}, [](const auto& each) { return each.second; })->first;
    advice.lines.push_back(std::move(entry.first));
  }
  std::ranges::stable_sort(advice.lines, std::greater{}, &StepAdvice::Line::time_ns);
}

std::optional<StepAdvice::Lines> body_of(std::span<const CallSite* const> sites) {
  std::vector<std::vector<const Frame*>> stacks;  // The outermost frame first.
  for (const CallSite* site : sites) {
    const std::vector<const Frame*> frames = site->users_frames();
    if (!frames.empty()) stacks.emplace_back(frames.rbegin(), frames.rend());
  }
  std::optional<StepAdvice::Lines> innermost;
  for (std::size_t depth = 0; !stacks.empty() && depth < stacks.front().size(); ++depth) {
    StepAdvice::Lines body{*stacks.front()[depth]};
    for (const std::vector<const Frame*>& stack : stacks) {
      if (depth >= stack.size() || stack[depth]->function != body.first.function ||
          stack[depth]->file != body.first.file)
        return innermost;
      body.first.line = std::min(body.first.line, stack[depth]->line);
      body.last_line = std::max(body.last_line, stack[depth]->line);
    }
    if (body.first.line > 0) innermost = body;
    if (body.first.line != body.last_line) break;
  }
  return innermost;
}

void add_loops(const StepEvidence& evidence, StepAdvice& advice) {
  std::vector<const CallSite*> sites;
  sites.reserve(evidence.kernels.size());
  for (const StepEvidence::Kernel& kernel : evidence.kernels) sites.push_back(kernel.site);
  if (evidence.step.repeats) advice.body = body_of(sites);
  for (const EarlierLoop& loop : evidence.step.earlier_loops) {
    sites = {&evidence.profile.call_sites[loop.first_site], &evidence.profile.call_sites[loop.last_site]};
    advice.earlier_loops.push_back({body_of(sites), static_cast<double>(loop.time_ns)});
  }
}

void add_rates(const StepEvidence& evidence, StepAdvice& advice) {
  std::map<std::string, StepAdvice::Rate> arithmetic;
  double all_ns = 0;
  double measured_ns = 0;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    all_ns += is_collective(kernel.name) ? 0 : kernel.time_ns;
    const Analysis& analysis = evidence.analysis_of(kernel);
    const std::optional<Bandwidth> dram = dram_bandwidth(analysis.view);
    const std::optional<double> duration_ns = analysis.view.duration_ns();
    if (!dram || !duration_ns) continue;
    measured_ns += kernel.time_ns;
    advice.dram = {"DRAM",
                   advice.dram.value_or(StepAdvice::Rate{}).amount + dram->bytes_per_second * *duration_ns / 1e9,
                   dram_peak(evidence.gpu().info)};
    for (const Roofline& roofline : analysis.rooflines) {
      StepAdvice::Rate& rate = arithmetic[roofline.name];
      rate = {roofline.name, rate.amount + roofline.flops, std::max(rate.peak, roofline.peak),
              is_sampled_in_step(analysis.view)};
    }
    if (!is_sampled_in_step(analysis.view)) continue;
    const double peak = tensor_flops_per_cycle(evidence.gpu()) * analysis.view[Metric::kSmClock].value_or(0) *
                        analysis.view[Metric::kSmCount].value_or(0);
    const Load load(analysis.view);
    const double flops = load[Unit::kTensor] * peak * *duration_ns / 1e9;
    if (flops <= 0 || !load.uses_tensor_cores()) continue;
    StepAdvice::Rate& rate = arithmetic["16-bit tensor"];
    rate = {"16-bit tensor", rate.amount + flops, std::max(rate.peak, peak), true};
  }
  advice.measured_share = measured_ns / std::max(all_ns, 1.0);
  for (const auto& [name, rate] : arithmetic) {
    if (!advice.arithmetic || rate.amount > advice.arithmetic->amount) advice.arithmetic = rate;
  }
}
void add_phases(const StepEvidence& evidence, StepAdvice& advice) {
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (!is_collective(kernel.name)) advice.phases_ns[phase_of(*kernel.site)] += kernel.time_ns;
  }
  if (!advice.phases_ns.contains(Phase::kBackward)) advice.phases_ns.clear();
}

void add_floors(const StepEvidence& evidence, StepAdvice& advice) {
  advice.floor_without_host_ns = evidence.simulator.time_with_free_host_ns();
  Edits to_roofs;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (const std::optional<Verdict::Rate>& rate = evidence.analysis_of(kernel).diagnosis.verdict.rate)
      to_roofs.push_back({kernel.call, CallEdit::Action::kShortenWork, std::min(1.0, rate->achieved / rate->peak)});
  }
  if (!to_roofs.empty()) advice.floor_at_roofs_ns = evidence.simulator.time_with_free_host_ns(to_roofs);
}

void add_changes(const StepEvidence& evidence, StepAdvice& advice) {
  // Savings below 1% of a step are within the noise between steps.
  constexpr double kLeastShareOfStep = 0.01;
  // The idle time of a program's only run is mostly its start, so its changes are held against its GPU time.
  const double least_ns = kLeastShareOfStep * (evidence.step.repeats ? advice.time.wall_ns : advice.time.busy_ns());
  const std::vector<std::string>& wanted = evidence.analyzer.selection().rules;
  for (const auto rules : {matmul_changes, fusion_changes, operator_changes, optimizer_changes, recomputation_changes,
                           wait_changes, host_changes, stall_changes, kernel_changes}) {
    for (Change& change : rules(evidence)) {
      if (!wanted.empty() && std::ranges::count(wanted, change.rule) == 0) continue;
      // Such a change saves little more than its work takes, and a long step has hundreds that need no simulation.
      if (only_edits_gpu_work(change.edits) && 2 * change.costs_ns < least_ns) continue;
      change.saves_ns = evidence.simulator.saving_ns(change.edits) + change.rare_stalls_ns;
      if (change.saves_ns >= least_ns) advice.changes.push_back(std::move(change));
    }
  }
  std::ranges::stable_sort(advice.changes, std::greater{}, &Change::saves_ns);

  Edits together;
  for (const Change& change : std::span(advice.changes).first(std::min(kTopChanges, advice.changes.size()))) {
    together.insert(together.end(), change.edits.begin(), change.edits.end());
    advice.saved_together_ns += change.rare_stalls_ns;
  }
  advice.saved_together_ns += evidence.simulator.saving_ns(together);
}

void add_slow_kernels(const StepEvidence& evidence, StepAdvice& advice) {
  constexpr double kLeastShareOfStep = 0.2;
  constexpr double kMostOfPeak = 0.25;
  std::set<std::size_t> edited;
  for (const Change& change : advice.changes) {
    for (const CallEdit& edit : change.edits) {
      if (edit.is_of_gpu_work()) edited.insert(edit.call);
    }
  }
  std::map<std::pair<std::uint32_t, std::string>, StepAdvice::SlowKernel> by_kernel_and_line;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    const Verdict& verdict = evidence.analysis_of(kernel).diagnosis.verdict;
    const bool is_far = verdict.rate && verdict.rate->achieved < kMostOfPeak * verdict.rate->peak &&
                        Load(evidence.analysis_of(kernel).view)[Unit::kFp64] < kMostOfPeak;
    if (!is_far || edited.contains(kernel.call) || (verdict.lead && verdict.lead->rank == Rank::kRoof)) continue;

    by_kernel_and_line
        .try_emplace({kernel.launch->kernel, kernel.site->users_line()},
                     StepAdvice::SlowKernel{kernel.launch, 0, verdict})
        .first->second.time_ns += kernel.time_ns;
  }
  for (auto& [key, slow] : by_kernel_and_line) {
    if (slow.time_ns >= kLeastShareOfStep * advice.time.wall_ns) advice.slow_kernels.push_back(std::move(slow));
  }
  std::ranges::sort(advice.slow_kernels, std::greater{}, &StepAdvice::SlowKernel::time_ns);
}

}  // namespace

std::span<const std::pair<std::string_view, std::string_view>> step_rules() { return kStepRules; }

std::optional<StepAdvice> advise_on_step(const Analyzer& analyzer) {
  std::optional<StepTime> slowest = slowest_step_of(analyzer.profile());
  if (!slowest) return std::nullopt;
  const StepEvidence evidence(analyzer, *slowest);
  StepAdvice advice{std::move(*slowest), evidence.simulator.host_ns(), evidence.kernels.size()};
  for (const auto add : {add_lines, add_loops, add_rates, add_phases, add_floors, add_changes, add_slow_kernels})
    add(evidence, advice);
  return advice;
}

}  // namespace warpscope
