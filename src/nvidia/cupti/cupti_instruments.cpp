#include "nvidia/cupti/cupti_instruments.h"

#include "nvidia/calls/unseen_calls.h"
#include "nvidia/cupti/activity_tracer.h"
#include "nvidia/cupti/compact_layout.h"
#include "nvidia/cupti/counter_lease.h"
#include "nvidia/cupti/instruction_counter.h"
#include "nvidia/cupti/metric_selection.h"
#include "nvidia/cupti/pc_sampler.h"
#include "nvidia/cupti/pm_sampler.h"
#include "nvidia/cupti/range_profiler.h"
#include "nvidia/driver/module_copy.h"

namespace warpscope::nvidia {
namespace {

CUcontext context_of(const Device& device) { return from_handle<CUcontext>(device.context()); }

CounterSchedule with_units(const MetricCatalog& catalog, std::vector<CounterConfig> groups) {
  CounterSchedule schedule{std::move(groups)};
  for (const CounterConfig& group : schedule.groups) {
    for (const std::string& name : group.metrics) schedule.metrics.push_back({name, catalog.unit(name)});
  }
  return schedule;
}

// One of CUPTI's collectors, with a lease from before it is made until after it is gone.
template <class Collector>
class Leased final : private CounterLease, public Collector {
 public:
  template <class... Arguments>
  explicit Leased(const Device& device, const Arguments&... arguments)
      : CounterLease(device.info().uuid), Collector(arguments...) {}
};

class CuptiInstruments final : public Instruments {
 public:
  [[nodiscard]] std::string chip_of(const Device& device) const override { return nvidia::chip_of(device.ordinal()); }

  [[nodiscard]] std::optional<std::string> unseen_call() const override { return first_unseen_call(); }
  [[nodiscard]] ModuleId module_id_of(std::span<const std::uint8_t> cubin) const override {
    auto params = with_size<CUpti_GetCubinCrcParams>(sizeof(CUpti_GetCubinCrcParams));
    params.cubinSize = cubin.size();
    params.cubin = cubin.data();
    check(cupti().cuptiGetCubinCrc(&params), "identify a cubin");
    return params.cubinCrc;
  }

  [[nodiscard]] CounterSchedule schedule(const std::string& chip, const MetricRequest& request) const override {
    const MetricCatalog catalog(chip);
    MetricSelection selection = select_metrics(catalog, request);
    CounterSchedule schedule = with_units(catalog, configure_groups(catalog, selection.metrics));
    schedule.expansions = std::move(selection.expansions);
    for (const std::string& entry : selection.lacking) schedule.lacking[entry] = nearest_metric(catalog, entry);
    return schedule;
  }

  [[nodiscard]] CounterSchedule schedule_on_timer(const std::string& chip,
                                                  const std::vector<std::string>& metrics) const override {
    const MetricCatalog catalog(chip, MetricSource::kTimer);

    return with_units(catalog, {configure_one_pass(catalog, metrics)});
  }

  [[nodiscard]] bool can_skip_kernels(const CounterConfig& config) const override {
    return deprecated_session_serves(config);
  }

  [[nodiscard]] std::unique_ptr<CounterLayout> compact_layout(const CounterConfig& config) const override {
    return std::make_unique<CompactLayout>(config);
  }

  [[nodiscard]] std::vector<std::vector<double>> evaluate(const CounterConfig& config, const Bytes& counter_data,
                                                          std::span<const std::size_t> ranges) const override {
    return evaluate_ranges(config, counter_data, ranges);
  }

  [[nodiscard]] std::unique_ptr<RangeProfiler> range_profiler(const Device& device) const override {
    return std::make_unique<Leased<CuptiRangeProfiler>>(device, context_of(device));
  }

  [[nodiscard]] std::unique_ptr<PmSampler> pm_sampler(const Device& device,
                                                      const CounterConfig& config) const override {
    return std::make_unique<Leased<CuptiPmSampler>>(device, device.info(), config);
  }

  [[nodiscard]] std::unique_ptr<PcSampler> pc_sampler(const Device& device,
                                                      const PcSampler::Settings& settings) const override {
    return std::make_unique<Leased<CuptiPcSampler>>(device, context_of(device), device.ordinal(), settings);
  }

  [[nodiscard]] std::unique_ptr<InstructionCounter> instruction_counter(const Device& device,
                                                                        const std::string& chip) const override {
    return std::make_unique<Leased<CuptiInstructionCounter>>(device, context_of(device), device.ordinal(), chip);
  }

  [[nodiscard]] std::unique_ptr<ModuleCopy> copy_module(const LoadedCubin& cubin) const override {
    return load_module_copy(cubin);
  }
};

}  // namespace

const Instruments& cupti_instruments() {
  static const auto* const kInstruments = new CuptiInstruments;
  return *kInstruments;
}

Tracer& cupti_tracer() { return ActivityTracer::instance(); }

}  // namespace warpscope::nvidia
