#include "collector/sample_strategy.h"

#include <utility>

namespace warpscope::collector {
namespace {

constexpr std::uint32_t kDefaultPeriodExponent = 18;

// A device function that the compiler keeps with a kernel is named "$kernel$function".
std::string kernel_of(const std::string& function) {
  return function.starts_with('$') ? function.substr(1, function.find('$', 1) - 1) : function;
}

}  // namespace

void SampleStrategy::start(nvidia::CudaDevice& device) {
  const auto [entry, is_new] = samplings_.try_emplace(device.context());
  Sampling& sampling = entry->second;
  if (sampling.running || (!is_new && !sampling.sampler) || session_.idle.capturing()) {
    if (is_new) samplings_.erase(entry);
    return;
  }
  // Let unwanted work finish first.
  session_.idle.settle(&device, session_.idle.fair_limit());
  if (sampling.running) return;
  try {
    const std::uint32_t exponent = session_.plan.period_exponent.value_or(kDefaultPeriodExponent);
    if (!sampling.sampler) {
      sampling.device = device.ordinal();
      sampling.sampler = std::make_unique<nvidia::PcSampler>(
          device.handle(), nvidia::PcSampler::Settings{exponent, exponent >= 16 ? 128 * kMiB : 512 * kMiB});
    }
    sampling.sampler->start();
    sampling.running = true;
    desk_.note_use();
  } catch (const Error& error) {
    sampling.sampler.reset();
    session_.journal.explain(error);
  }
}

void SampleStrategy::stop(Sampling& sampling) {
  if (!sampling.running || session_.idle.capturing()) return;
  session_.idle.settle(nullptr, session_.idle.fair_limit());
  if (!std::exchange(sampling.running, false)) return;
  sampling.sampler->stop();
  spool_samples(sampling);
}

void SampleStrategy::spool_samples(Sampling& sampling) {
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
    if (!session_.journal.selector().passes_name(key.second)) continue;
    samples.period_cycles = std::uint64_t{1} << session_.plan.period_exponent.value_or(kDefaultPeriodExponent);
    session_.cubins.spool(key.first);
    session_.sink.emit(record::FunctionSampled{sampling.device, key.first, key.second, std::move(samples)});
  }
  if (totals.dropped > 0) session_.sink.emit(record::Lost{"dropped PC samples", totals.dropped});
  if (totals.samples > decoded + totals.dropped) {
    session_.sink.emit(record::Lost{"unattributed PC samples", totals.samples - decoded - totals.dropped});
  }
  if (totals.overflowed) throw Error("the PC sampler's buffer overflowed. Give a longer --period");
}

bool SampleStrategy::passes_over(const Device& device, const KernelFunction& /*function*/) {
  const auto sampling = samplings_.find(device.context());
  return sampling != samplings_.end() && sampling->second.running && !session_.journal.paused() &&
         session_.journal.selector().goes_by_name_alone();
}

void SampleStrategy::before_work(Submission& submission) {
  if (!submission.has_kernel()) return;
  Journal& journal = session_.journal;
  bool selected =
      submission.rows_from_trace && !journal.paused() && journal.selector().passes_nvtx(submission.site.nvtx);
  bool sampled_by_mistake = submission.rows_from_trace && !selected;
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    if (kernel == nullptr) continue;
    const bool this_one = journal.selects(*kernel, submission.site);
    selected = selected || this_one;
    sampled_by_mistake = sampled_by_mistake || (!this_one && journal.selector().passes_name(kernel->function->name));
  }
  if (selected) return start(real(*submission.device));
  const auto sampling = samplings_.find(submission.device->context());
  if (sampled_by_mistake && sampling != samplings_.end()) stop(sampling->second);
}

void SampleStrategy::tidy() {
  if (Clock::now() - last_read_ < std::chrono::milliseconds(500) || session_.idle.capturing()) return;
  for (auto& [context, sampling] : samplings_) {
    if (sampling.running) spool_samples(sampling);
  }
  last_read_ = Clock::now();
}

bool SampleStrategy::flush(bool /*process_ends*/) {
  for (auto& [context, sampling] : samplings_) stop(sampling);
  if (session_.idle.capturing()) return false;
  samplings_.clear();
  return true;
}

}  // namespace warpscope::collector
