#include "engine/sample/sample_mode.h"

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

constexpr std::uint32_t kDefaultPeriodExponent = 18;
constexpr Duration kBetweenReads = std::chrono::milliseconds(500);

// The buffer must hold the samples between two reads.
std::uint64_t buffer_bytes_for(std::uint32_t period_exponent) {
  constexpr std::uint32_t kSparseExponent = 16;
  return period_exponent >= kSparseExponent ? 128 * kMiB : 512 * kMiB;
}

// A device function that the compiler keeps with a kernel is named "$kernel$function".
std::string kernel_of(const std::string& function) {
  return function.starts_with('$') ? function.substr(1, function.find('$', 1) - 1) : function;
}

}  // namespace

std::uint32_t SampleMode::period_exponent() const { return env_.plan.period_exponent.value_or(kDefaultPeriodExponent); }

bool SampleMode::is_running(Handle context) const {
  const auto sampling = samplings_.find(context);
  return sampling != samplings_.end() && sampling->second.running;
}

bool SampleMode::can_start(Handle context) const {
  const auto sampling = samplings_.find(context);
  const bool has_failed = sampling != samplings_.end() && !sampling->second.sampler;
  return !has_failed && !is_running(context) && !env_.idle.capturing();
}

void SampleMode::start(Gate::Lock& lock, const Device& device) {
  if (!can_start(device.context())) return;
  env_.idle.settle(lock, &device);  // Lets unwanted work finish first.
  if (!can_start(device.context())) return;

  Sampling& sampling = samplings_[device.context()];
  try {
    sampling.device = device.ordinal();
    if (!sampling.sampler) {
      // Ranks start together, so each could find the sampler free a moment before another takes it.
      env_.counters.take_turn(device, Duration::zero());
      sampling.sampler = env_.instruments.pc_sampler(device, {period_exponent(), buffer_bytes_for(period_exponent())});
    }
    sampling.sampler->start();
    sampling.running = true;
    env_.counters.note_use();
  } catch (const Error&) {
    sampling.sampler.reset();
    release_turn_if_idle();
    // Ranks that share a GPU cannot all sample it, and one rank's samples still make a report.
    const Reason failure = env_.counters.with_likely_holder(device, current_failure());
    if (failure.code == ReasonCode::kCountersHeldByPeer) {
      env_.sink.emit(record::Notice{false, "a process has no samples: " + failure.text});
    } else {
      env_.rows.explain(failure);
    }
  }
}

void SampleMode::release_turn_if_idle() noexcept {
  if (std::ranges::none_of(samplings_, [](const auto& entry) { return entry.second.sampler != nullptr; }))
    env_.counters.release();
}

void SampleMode::forget(Device& device) {
  samplings_.erase(device.context());
  release_turn_if_idle();
}

void SampleMode::stand_down() noexcept {
  samplings_.clear();
  release_turn_if_idle();
}

void SampleMode::stop(Sampling& sampling) {
  if (!std::exchange(sampling.running, false)) return;
  sampling.sampler->stop();
  spool_samples(sampling);
}

void SampleMode::spool_samples(Sampling& sampling) {
  std::map<std::pair<ModuleId, std::string>, PcSamples> by_function;
  std::uint64_t decoded = 0;
  const auto totals = sampling.sampler->drain(
      [&](ModuleId module, const CodeAddress& at, const std::string& reason, std::uint64_t count) {
        PcSamples& samples = by_function[{module, kernel_of(at.function)}];
        samples.stalls[at][reason] += count;
        samples.total += count;
        decoded += count;
      });
  for (auto& [key, samples] : by_function) {
    if (!env_.rows.selector().passes_name(key.second)) continue;
    samples.period_cycles = std::uint64_t{1} << period_exponent();
    env_.cubins.spool(key.first);
    env_.sink.emit(record::FunctionSampled{sampling.device, key.first, key.second, std::move(samples)});
  }
  if (totals.dropped > 0) env_.sink.emit(record::Lost{"dropped PC samples", totals.dropped});
  if (totals.samples > decoded + totals.dropped) {
    env_.sink.emit(record::Lost{"unattributed PC samples", totals.samples - decoded - totals.dropped});
  }
  if (totals.overflowed) throw Error("the PC sampler's buffer overflowed. Give a longer --period");
}

bool SampleMode::passes_over(const Device& device, const KernelFunction& function) {
  env_.rows.sites().spool_binary(function);
  return is_running(device.context()) && !env_.rows.paused() && env_.rows.selector().goes_by_name_alone();
}

// The decision of this mode. Samples carry no time, so the sampler runs from a wanted launch until an unwanted one.
// Kernels that only a name filter turns down do not stop it: their samples are dropped by name.
void SampleMode::before_work(Gate::Lock& lock, Submission& submission) {
  if (!submission.has_kernel()) return;
  Selector& selector = env_.rows.selector();
  bool is_wanted = submission.rows_from_trace && !env_.rows.paused() && selector.passes_nvtx(submission.site.nvtx);
  bool would_be_mistaken = submission.rows_from_trace && !is_wanted;
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    if (kernel == nullptr) continue;
    if (env_.rows.selects(*kernel, submission.site)) {
      is_wanted = true;
    } else if (selector.passes_name(kernel->function->name)) {
      would_be_mistaken = true;
    }
  }

  const Handle context = submission.device->context();
  if (is_wanted) {
    start(lock, *submission.device);
  } else if (would_be_mistaken && is_running(context)) {
    env_.idle.settle(lock, nullptr);  // Lets wanted work finish first.
    if (is_running(context) && !env_.idle.capturing()) stop(samplings_.at(context));
  }
}

void SampleMode::on_timer(Gate::Lock& /*lock*/) {
  if (Clock::now() - last_read_ < kBetweenReads || env_.idle.capturing()) return;
  for (auto& [context, sampling] : samplings_) {
    if (sampling.running) spool_samples(sampling);
  }
  last_read_ = Clock::now();
}

bool SampleMode::flush(Gate::Lock& lock, Flush /*kind*/) {
  if (samplings_.empty()) return true;
  env_.idle.settle(lock, nullptr);
  if (env_.idle.capturing()) return false;
  for (auto& [context, sampling] : samplings_) stop(sampling);
  samplings_.clear();
  release_turn_if_idle();
  return true;
}

}  // namespace warpscope
