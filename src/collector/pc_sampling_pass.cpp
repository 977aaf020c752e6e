#include <algorithm>
#include <bit>

#include "collector/counter_desk.h"
#include "collector/passes.h"
#include "nvidia/cupti/pc_sampler.h"
#include "nvidia/driver/issue.h"

namespace warpscope::collector {
namespace {

using nvidia::check;
using nvidia::driver;

constexpr std::uint64_t kEnoughSamples = 4000;
constexpr std::uint32_t kMostRuns = 16;
constexpr std::size_t kMostCopiesKept = 1024;
constexpr Duration kUntilTheWatchdog = std::chrono::hours(24);

struct ModuleCopy {
  ModuleId id = 0;
  CUmodule module = nullptr;
  std::vector<Transfer> into_copy;
  std::vector<Transfer> back;
};

struct Target {
  const ModuleCopy* module = nullptr;
  CUfunction function = nullptr;
  std::uint32_t period_exponent = 0;
  PcSamples samples;
  std::uint64_t attributed = 0;

  [[nodiscard]] bool wants_more() const { return attributed < kEnoughSamples && samples.runs < kMostRuns; }
};

std::uint64_t cycles_of(const Operation& operation, const DeviceInfo& device) {
  return operation.duration_ns() * static_cast<std::uint64_t>(device.attribute("clock_rate")) / 1'000'000;
}

// Changing the period costs 150 ms, so there are few: every third power of two, for 128 to 1,024 samples on each SM.
// Below 2^8 the hardware drops a large share of its samples.
std::uint32_t period_for(std::uint64_t cycles) {
  std::uint32_t exponent = 8;
  while (exponent < 28 && cycles >> exponent > 1024) exponent += 3;
  return exponent;
}

ModuleCopy load_copy(const LoadedCubin& cubin, std::deque<nvidia::LoadedModule>& owners) {
  ModuleCopy copy{cubin.id, owners.emplace_back(nvidia::load_module(cubin.image.data())).get()};
  for (const std::string& name : cubin.variables) {
    CUdeviceptr original = 0;
    CUdeviceptr twin = 0;
    std::size_t bytes = 0;
    check(driver().cuModuleGetGlobal(&original, &bytes, nvidia::from_handle<CUmodule>(cubin.module), name.c_str()),
          "find a variable");
    check(driver().cuModuleGetGlobal(&twin, &bytes, copy.module, name.c_str()), "find a variable's copy");
    copy.into_copy.push_back({twin, original, bytes});
    copy.back.push_back({original, twin, bytes});
  }
  return copy;
}

CUfunction twin_of(const KernelFunction& kernel, CUmodule copy) {
  CUfunction twin = nvidia::function_in(copy, kernel.name.c_str());
  for (const CUfunction_attribute attribute :
       {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
        CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
        CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE}) {
    int wanted = 0;
    int current = 0;
    driver().cuFuncGetAttribute(&wanted, attribute, nvidia::from_handle<CUfunction>(kernel.handle));
    driver().cuFuncGetAttribute(&current, attribute, twin);
    if (wanted != current) check(driver().cuFuncSetAttribute(twin, attribute, wanted), "set up a kernel's copy");
  }
  return twin;
}

// Without a sampler it only warms the copy up, whose first run would otherwise stall on fetching instructions.
void run_twin(Session& session, nvidia::CudaDevice& device, const KernelWork& kernel, Target& target,
              nvidia::PcSampler* sampler) {
  device.wait(0, kUntilTheWatchdog);
  device.transfer(target.module->into_copy, kUntilTheWatchdog);
  if (sampler != nullptr) {
    if (session.plan.evict_cache) device.evict_cache(false);
    device.wait(0, kUntilTheWatchdog);
    sampler->start();
  }
  nvidia::issue(kernel, target.function, device.stream(0));
  check(driver().cuStreamSynchronize(device.stream(0)), "sample a kernel");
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
  device.transfer(target.module->back, kUntilTheWatchdog);
}

}  // namespace

void PcSamplingPass::run(Session& session, const Slice& slice) {
  nvidia::CudaDevice& device = real(slice.device);
  while (copies_.size() > kMostCopiesKept) copies_.pop_front();
  std::map<const Operation*, Target> targets;
  std::set<std::uint32_t> periods;
  std::uint64_t most_samples_per_sm = 0;
  for (const Operation* operation : slice.operations) {
    if (!operation->row) continue;
    const std::uint64_t cycles = cycles_of(*operation, device.info());
    const std::uint32_t exponent = session.plan.period_exponent.value_or(period_for(cycles));
    targets[operation].period_exponent = exponent;
    periods.insert(exponent);
    most_samples_per_sm = std::max(most_samples_per_sm, cycles >> exponent);
  }
  // Generous, since a cold cache makes a kernel slower than it was in the program.
  constexpr std::uint64_t kBytesPerSample = 128;
  const auto multiprocessors = static_cast<std::uint64_t>(device.info().attribute("multiprocessor_count"));
  const std::uint64_t buffer_bytes = std::bit_ceil(most_samples_per_sm * multiprocessors * kBytesPerSample);
  nvidia::PcSampler sampler(device.handle(), {*periods.begin(), std::clamp(buffer_bytes, 16 * kMiB, 2 * kGiB)});

  std::map<Handle, ModuleCopy> modules;
  for (auto& [operation, target] : targets) {
    const KernelFunction& kernel = *operation->kernel()->function;
    if (!modules.contains(kernel.module)) {
      const auto cubin = session.cubins.of_module(device.context(), kernel.module, kernel.name);
      if (!cubin) throw Error("a kernel's cubin is gone");
      modules[kernel.module] = load_copy(*cubin, copies_);
    }
    target.module = &modules.at(kernel.module);
    target.function = twin_of(kernel, target.module->module);
  }

  const auto sweep = [&](nvidia::PcSampler* with, const std::function<bool(const Target&)>& included) {
    run_slice(
        session, slice, [] {},
        [&](const Operation& operation, const KernelWork& kernel) {
          const auto target = targets.find(&operation);
          const bool twin = target != targets.end() && included(target->second);
          twin ? run_twin(session, device, kernel, target->second, with) : device.issue(operation.work, 0);
        });
  };
  sweep(nullptr, [](const Target&) { return true; });
  for (const std::uint32_t exponent : periods) {
    sampler.set_period(exponent);
    const auto due = [&](const Target& target) { return target.period_exponent == exponent && target.wants_more(); };
    while (std::ranges::any_of(targets, [&](const auto& entry) { return due(entry.second); })) sweep(&sampler, due);
  }

  for (auto& [operation, target] : targets) {
    target.samples.period_cycles = std::uint64_t{1} << target.period_exponent;
    session.cubins.spool(target.module->id);
    session.sink.emit(record::Sampled{operation->row.value_or(0), target.module->id, std::move(target.samples)});
  }
}

}  // namespace warpscope::collector
