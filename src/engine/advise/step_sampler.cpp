#include "engine/advise/step_sampler.h"

#include <utility>

#include "base/threads.h"
#include "engine/core/own_calls.h"
#include "engine/survey/sample_cutter.h"

namespace warpscope {
namespace {

constexpr std::uint64_t kBufferBytes = 256 * kMiB;
// The buffer holds half as many again, for steps that take longer than expected.
constexpr std::uint64_t kSamples = 8000;
constexpr std::uint64_t kUsualIntervalNs = 50'000;

record::StepSampled counters_of(const PmSampler& sampler, const std::vector<MetricInfo>& metrics,
                                std::span<const Timing> all_work, std::span<const Timing> kernels) {
  const std::uint64_t start_ns = std::ranges::min(kernels, {}, &Timing::start_ns).start_ns;
  const std::uint64_t end_ns = std::ranges::max(kernels, {}, &Timing::end_ns).end_ns;
  SampleCutter cutter(metrics);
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

void StepSampler::attempt(const Device& device, const std::function<void()>& action) noexcept try {
  try {
    action();
  } catch (...) {
    sampler_.reset();
    env_.sink.emit(record::StepSampled{.failure = env_.counters.with_likely_holder(device, current_failure())});
  }
} catch (...) {
  // The kernels then keep their general reason.
}

void StepSampler::in_background(const std::function<void()>& action) {
  await();
  is_busy_ = true;
  job_ = start_quiet_thread([this, action, &device = *sampled_->device](const std::stop_token&) {
    const OwnCalls own;
    attempt(device, action);
    is_busy_ = false;
  });
}

void StepSampler::prepare(const Device& device, bool may_take_counters) {
  if (env_.idle.capturing() || prepared_.contains(device.ordinal())) return;
  await();
  Prepared& prepared = prepared_[device.ordinal()] = {&device};
  attempt(device, [&] {
    prepared.schedule = env_.instruments.schedule_on_timer(env_.counters.chip_of(device), env_.plan.step_metrics);
  });
  env_.counters.note_use();
  if (may_take_counters && sampled_ == nullptr) expect(device.ordinal(), {});
}

bool StepSampler::expect(std::uint32_t ordinal, Duration steps) {
  const auto found = prepared_.find(ordinal);
  if (found == prepared_.end() || found->second.schedule.groups.empty()) return false;
  const std::uint64_t interval_ns = std::max(kUsualIntervalNs, static_cast<std::uint64_t>(steps.count()) / kSamples);
  if (sampled_ == &found->second && interval_ns <= interval_ns_ && (is_busy_ || sampler_)) return false;
  await();
  sampled_ = &found->second;
  interval_ns_ = interval_ns;
  in_background([this, interval_ns, &prepared = found->second] {
    sampler_.reset();
    sampler_ = env_.instruments.pm_sampler(*prepared.device, prepared.schedule.groups.front());
    sampler_->set_up(interval_ns, kBufferBytes);
  });
  return true;
}

void StepSampler::start() {
  await();
  if (!sampler_) return;
  env_.counters.note_use();
  attempt(*sampled_->device, [&] { sampler_->start(); });
  is_running_ = sampler_ != nullptr;
}

void StepSampler::finish(const CallLog& log, const record::StepFound& step) {
  if (!is_running_ || step.device != sampled_->device->ordinal()) return;
  is_running_ = false;
  std::vector<Timing> all_work;
  for (const CallLog::Entry& entry : log.entries()) {
    if (entry.device == step.device && entry.timing && *entry.timing) all_work.push_back(**entry.timing);
  }
  std::vector<Timing> kernels;
  kernels.reserve(step.kernels.size());
  for (const record::StepKernel& kernel : step.kernels) kernels.push_back(kernel.timing);

  in_background([this, all_work, kernels, &metrics = sampled_->schedule.metrics] {
    sampler_->stop();
    const bool has_all = sampler_->decode();
    env_.sink.emit(counters_of(*sampler_, metrics, all_work, kernels));
    // A sampler whose buffer has overflowed gives no more.
    if (!has_all) sampler_.reset();
  });
}

void StepSampler::cancel() noexcept {
  if (std::exchange(is_running_, false)) attempt(*sampled_->device, [&] { sampler_->stop(); });
}

void StepSampler::release() noexcept {
  if (sampled_ == nullptr) return;
  cancel();
  try {
    in_background([this] { sampler_.reset(); });
  } catch (...) {
    // No thread could be started.
    sampler_.reset();
    is_busy_ = false;
  }
  sampled_ = nullptr;
}

void StepSampler::forget(const Device& device) {
  if (sampled_ != nullptr && sampled_->device == &device) release();
  await();
  std::erase_if(prepared_, [&](const auto& each) { return each.second.device == &device; });
}

}  // namespace warpscope
