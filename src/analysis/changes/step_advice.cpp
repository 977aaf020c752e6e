#include "analysis/changes/step_advice.h"

#include "analysis/changes/step_evidence.h"
#include "analysis/metrics/peaks.h"
#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {
constexpr std::pair<std::string_view, std::string_view> kStepRules[] = {
    {"unfused-chain", "Kernels hand large tensors to each other through memory"},
    {"host-sync", "The host waits for the GPU, which then has nothing queued"},
    {"launch-bound", "Kernels are shorter than the time that it takes to launch them"},
    {"host-bound", "The GPU waits for work that the host does itself"},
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
    change.saves_ns = std::clamp(kernel.time_ns - kShortestKernelNs, 0.0, *lead->gain * kernel.time_ns);
    add_up(changes, std::move(change));
  }
  for (Change& change : changes) change.saves_ns = evidence.saving_on_gpu(change.saves_ns);
  return changes;
}

void add_lines(const StepEvidence& evidence, StepAdvice& advice) {
  std::map<std::string, std::pair<StepAdvice::Line, std::map<std::string, double>>> by_line;
  double all_ns = 0;
  double attributed_ns = 0;
  for (const StepCall& call : evidence.step.calls) {
    const CallSite& site = evidence.profile.call_sites[call.site];
    const Frame* frame = site.users_frame();
    const auto time_ns = static_cast<double>(call.duration_ns());
    all_ns += time_ns;
    if (frame == nullptr || time_ns == 0) continue;
    attributed_ns += frame->line > 0 ? time_ns : 0;
    auto& [line, by_operator] = by_line[describe(*frame)];
    line.frame = *frame;
    line.time_ns += time_ns;
    line.backward_ns += site.is_backward ? time_ns : 0;
    ++line.launches;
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

void add_rates(const StepEvidence& evidence, StepAdvice& advice) {
  std::map<std::string, StepAdvice::Rate> arithmetic;
  double all_ns = 0;
  double measured_ns = 0;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    all_ns += is_collective(kernel.name) ? 0 : kernel.time_ns;
    const Analysis& analysis = evidence.analysis_of(kernel);
    const std::optional<Bandwidth> dram = dram_bandwidth(analysis.view);
    const std::optional<double> duration_ns = analysis.view[Metric::kDuration];
    if (!dram || !duration_ns) continue;
    measured_ns += kernel.time_ns;
    advice.dram = {"DRAM",
                   advice.dram.value_or(StepAdvice::Rate{}).amount + dram->bytes_per_second * *duration_ns / 1e9,
                   dram_peak(evidence.gpu().info)};
    for (const Roofline& roofline : analysis.rooflines) {
      StepAdvice::Rate& rate = arithmetic[roofline.name];
      rate = {roofline.name, rate.amount + roofline.flops, std::max(rate.peak, roofline.peak)};
    }
  }
  advice.measured_share = measured_ns / std::max(all_ns, 1.0);
  for (const auto& [name, rate] : arithmetic) {
    if (!advice.arithmetic || rate.amount / rate.peak > advice.arithmetic->amount / advice.arithmetic->peak)
      advice.arithmetic = rate;
  }
}
}  // namespace

std::span<const std::pair<std::string_view, std::string_view>> step_rules() { return kStepRules; }

std::optional<StepAdvice> advise_on_step(const Analyzer& analyzer) {
  // Savings below 1% of a step are within the noise between steps.
  constexpr double kLeastShareOfStep = 0.01;
  std::optional<StepTime> slowest;
  for (const Step& step : analyzer.profile().steps) {
    StepTime time = step_time_of(analyzer.profile(), step);
    if (!slowest || time.wall_ns - time.communication_ns > slowest->wall_ns - slowest->communication_ns)
      slowest = std::move(time);
  }
  if (!slowest) return std::nullopt;

  const StepEvidence evidence(analyzer, *slowest);
  StepAdvice advice{std::move(*slowest), evidence.kernels.size()};
  add_lines(evidence, advice);
  add_rates(evidence, advice);
  for (const auto rules : {matmul_changes, fusion_changes, host_changes, kernel_changes})
    std::ranges::move(rules(evidence), std::back_inserter(advice.changes));
  // The idle time of a program's only run is mostly its start, so its changes are held against its GPU time.
  const double whole_ns = evidence.step.repeats ? advice.time.wall_ns : advice.time.busy_ns();
  const std::vector<std::string>& wanted = analyzer.selection().rules;
  std::erase_if(advice.changes, [&](const Change& change) {
    return !(change.saves_ns >= kLeastShareOfStep * whole_ns) ||
           (!wanted.empty() && std::ranges::count(wanted, change.rule) == 0);
  });
  std::ranges::stable_sort(advice.changes, std::greater{}, &Change::saves_ns);
  return advice;
}

}  // namespace warpscope
