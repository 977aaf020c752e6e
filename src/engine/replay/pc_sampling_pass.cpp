#include "engine/replay/pc_sampling_pass.h"

#include <algorithm>
#include <bit>

namespace warpscope {
namespace {

constexpr std::uint64_t kEnoughSamples = 4000;
constexpr std::uint32_t kMostRuns = 16;
constexpr std::size_t kMostCopiesKept = 1024;

struct Twin {
  ModuleId id = 0;
  ModuleCopy* copy = nullptr;
  std::vector<Transfer> into_copy;
  std::vector<Transfer> back;
};

Twin twin_of(ModuleId id, ModuleCopy& copy) {
  Twin twin{id, &copy, copy.variables()};
  for (const Transfer& variable : twin.into_copy) twin.back.push_back({variable.from, variable.to, variable.bytes});
  return twin;
}

struct Target {
  const Twin* module = nullptr;
  KernelWork launch;  // Of the copy.
  std::uint32_t period_exponent = 0;
  PcSamples samples;
  std::uint64_t attributed = 0;
  bool starts_cold = false;

  [[nodiscard]] bool wants_more() const { return attributed < kEnoughSamples && samples.runs < kMostRuns; }
};

std::uint64_t cycles_of(const Operation& operation, const DeviceInfo& device) {
  return operation.duration_ns() * static_cast<std::uint64_t>(device.attribute("clock_rate")) / 1'000'000;
}

// Changing the period costs 150 ms, so there are few: every third power of two, for 128 to 1,024 samples on each SM.
// Below 2^8 the hardware drops a large share of its samples.
std::uint32_t period_for(std::uint64_t cycles) {
  constexpr std::uint32_t kShortest = 8;
  constexpr std::uint32_t kLongest = 28;
  constexpr std::uint32_t kStep = 3;
  constexpr std::uint64_t kMostSamplesPerSm = 1024;
  std::uint32_t exponent = kShortest;
  while (exponent < kLongest && cycles >> exponent > kMostSamplesPerSm) exponent += kStep;
  return exponent;
}

// Without a sampler it only warms the copy up, whose first run would otherwise stall on fetching instructions.
void run_twin(Device& device, Target& target, PcSampler* sampler) {
  device.wait(0, Watchdog::kNoLimit);
  device.transfer(target.module->into_copy, Watchdog::kNoLimit);
  if (sampler != nullptr) {
    if (target.starts_cold) device.evict_cache(false);
    device.wait(0, Watchdog::kNoLimit);
    sampler->start();
  }
  device.issue(target.launch, 0);
  device.synchronize(0);
  if (sampler != nullptr) {
    sampler->stop();
    std::uint64_t decoded = 0;
    const auto totals =
        sampler->drain([&](ModuleId module, const CodeAddress& at, const std::string& reason, std::uint64_t count) {
          decoded += count;
          if (module != target.module->id) return;
          target.samples.stalls[at][reason] += count;
          target.attributed += count;
        });
    if (totals.overflowed) throw Error("the PC sampler's buffer overflowed. Give a longer --period");
    target.samples.total += std::max(totals.samples, decoded + totals.dropped);
    target.samples.dropped += totals.dropped;
    ++target.samples.runs;
  }
  device.transfer(target.module->back, Watchdog::kNoLimit);
}

}  // namespace

void PcSamplingPass::run(const ModeEnvironment& env, const Slice& slice) {
  Device& device = slice.device;
  auto& copies = copies_[device.context()];
  while (copies.size() > kMostCopiesKept) copies.pop_front();
  std::map<const Operation*, Target> targets;
  std::set<std::uint32_t> periods;
  std::uint64_t most_samples_per_sm = 0;
  for (const Operation* operation : slice.operations) {
    if (!operation->row) continue;
    const std::uint64_t cycles = cycles_of(*operation, device.info());
    const std::uint32_t exponent = env.plan.period_exponent.value_or(period_for(cycles));
    targets[operation].period_exponent = exponent;
    targets[operation].starts_cold = starts_cold(env.plan, *operation);
    periods.insert(exponent);
    most_samples_per_sm = std::max(most_samples_per_sm, cycles >> exponent);
  }
  // Generous, since a cold cache makes a kernel slower than it was in the program.
  constexpr std::uint64_t kBytesPerSample = 128;
  const auto multiprocessors = static_cast<std::uint64_t>(device.info().attribute("multiprocessor_count"));
  const std::uint64_t buffer_bytes = std::bit_ceil(most_samples_per_sm * multiprocessors * kBytesPerSample);
  const std::unique_ptr<PcSampler> sampler =
      env.instruments.pc_sampler(device, {*periods.begin(), std::clamp(buffer_bytes, 16 * kMiB, 2 * kGiB)});

  std::map<Handle, Twin> modules;
  for (auto& [operation, target] : targets) {
    const KernelFunction& kernel = *operation->kernel()->function;
    if (!modules.contains(kernel.module)) {
      const auto cubin = env.cubins.of_kernel(device, kernel);
      if (!cubin) throw Error("a kernel's cubin is gone");
      modules[kernel.module] = twin_of(cubin->id, *copies.emplace_back(env.instruments.copy_module(*cubin)));
    }
    target.module = &modules.at(kernel.module);
    target.launch = *operation->kernel();
    target.launch.function = std::make_shared<KernelFunction>(target.module->copy->twin_of(kernel));
  }

  const auto sweep = [&](PcSampler* with, const std::function<bool(const Target&)>& included) {
    run_slice(
        env.watchdog, slice, [] {},
        [&](const Operation& operation, const KernelWork&) {
          const auto target = targets.find(&operation);
          if (target != targets.end() && included(target->second)) {
            run_twin(device, target->second, with);
          } else {
            device.issue(operation.work, 0);
          }
        });
  };
  sweep(nullptr, [](const Target&) { return true; });
  for (const std::uint32_t exponent : periods) {
    sampler->set_period(exponent);
    const auto due = [&](const Target& target) { return target.period_exponent == exponent && target.wants_more(); };
    while (std::ranges::any_of(targets, [&](const auto& entry) { return due(entry.second); }))
      sweep(sampler.get(), due);
  }

  for (auto& [operation, target] : targets) {
    target.samples.period_cycles = std::uint64_t{1} << target.period_exponent;
    env.cubins.spool(target.module->id);
    env.sink.emit(record::Sampled{operation->row.value_or(0), target.module->id, std::move(target.samples)});
  }
}

}  // namespace warpscope
