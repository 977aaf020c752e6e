#include "engine/advise/step_sampler.h"

#include <utility>

#include "engine/core/own_calls.h"
#include "engine/survey/sample_cutter.h"

namespace warpscope {
namespace {

// Decoding takes about 35 us for each. The buffer holds twice as many, for steps that take longer than expected.
constexpr std::uint64_t kSamples = 6000;
constexpr std::uint64_t kBufferBytes = 128 * kMiB;
constexpr std::uint64_t kShortestIntervalNs = 5000;

record::StepSampled counters_of(PmSampler& sampler, const std::vector<MetricInfo>& metrics,
                                std::span<const Timing> all_work, std::span<const Timing> kernels) {
  const std::uint64_t start_ns = std::ranges::min(kernels, {}, &Timing::start_ns).start_ns;
  const std::uint64_t end_ns = std::ranges::max(kernels, {}, &Timing::end_ns).end_ns;
  SampleCutter cutter(metrics);
  sampler.decode();
  const auto is_in_step = [&](const PmSample& sample) { return sample.end_ns > start_ns && sample.start_ns < end_ns; };
  for (PmSample& sample : sampler.evaluate(is_in_step))
    cutter.add_sample({sample.start_ns, sample.end_ns, std::move(sample.values)});
  for (const Timing& work : all_work) {
    const bool is_wanted = work.start_ns >= start_ns && work.start_ns < end_ns;
    cutter.add_work(work, is_wanted ? std::optional<LaunchId>(work.start_ns) : std::nullopt);
  }
  record::StepSampled sampled{metrics, {}, because(ReasonCode::kSamplesLost)};
  for (Record& result : cutter.cut(UINT64_MAX)) {
    if (auto* values = std::get_if<record::Values>(&result)) sampled.kernels.push_back(std::move(*values));
  }
  return sampled;
}

}  // namespace

void StepSampler::attempt(const Device& device, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error&) {
    env_.sink.emit(record::StepSampled{.failure = env_.counters.with_likely_holder(device, current_failure())});
    cancel();
  }
  env_.counters.note_use();
}

void StepSampler::prepare(const Device& device) {
  if (env_.idle.capturing() || prepared_.contains(device.ordinal())) return;
  Prepared& prepared = prepared_[device.ordinal()] = {&device};
  attempt(device, [&] {
    prepared.schedule = env_.instruments.schedule_on_timer(env_.counters.chip_of(device), env_.plan.step_metrics);
  });
}

void StepSampler::set_up(std::uint32_t ordinal, Duration expected) {
  cancel();
  const auto found = prepared_.find(ordinal);
  if (found == prepared_.end() || found->second.schedule.groups.empty() || env_.idle.capturing()) return;
  const Prepared& prepared = found->second;
  sampled_ordinal_ = ordinal;
  env_.counters.await_evaluation();
  attempt(*prepared.device, [&] {
    sampler_ = env_.instruments.pm_sampler(*prepared.device, prepared.schedule.groups.front());
    sampler_->set_up(std::max(kShortestIntervalNs, static_cast<std::uint64_t>(expected.count()) / kSamples),
                     kBufferBytes);
  });
}

void StepSampler::start() {
  if (sampler_) attempt(*prepared_.at(sampled_ordinal_).device, [&] { sampler_->start(); });
}

void StepSampler::finish(const CallLog& log, const record::StepFound& step) {
  if (!sampler_ || step.device != sampled_ordinal_) return;
  std::vector<Timing> all_work;
  for (const CallLog::Entry& entry : log.entries()) {
    if (entry.device == step.device && entry.timing && *entry.timing) all_work.push_back(**entry.timing);
  }
  std::vector<Timing> kernels;
  kernels.reserve(step.kernels.size());
  for (const record::StepKernel& kernel : step.kernels) kernels.push_back(kernel.timing);

  env_.counters.evaluate_aside([&sink = env_.sink, sampler = std::exchange(sampler_, nullptr), all_work, kernels,
                                metrics = prepared_.at(sampled_ordinal_).schedule.metrics]() mutable {
    const OwnCalls own;
    try {
      sampler->stop();
      sink.emit(counters_of(*sampler, metrics, all_work, kernels));
    } catch (...) {
      sink.emit(record::StepSampled{.failure = current_failure()});
    }
    sampler.reset();
  });
}

void StepSampler::forget(const Device& device) {
  if (device.ordinal() == sampled_ordinal_) cancel();
  std::erase_if(prepared_, [&](const auto& each) { return each.second.device == &device; });
}

}  // namespace warpscope
