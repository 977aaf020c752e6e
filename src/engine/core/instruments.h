#pragma once

#include <functional>

#include "engine/core/cubin_registry.h"
#include "model/counter_config.h"
#include "model/plan.h"

// CUPTI's four collectors, as the engine uses them. Only one of them can be on at a time, and destroying it turns it
// off. Every function may throw Error. src/nvidia implements them.
namespace warpscope {

// Counter data that holds totals in place of a value for each SM or slice of L2, wherever the metrics allow.
class CounterLayout {
 public:
  virtual ~CounterLayout() = default;

  // False if this CUPTI cannot make one, or if `validate` has found it wanting.
  [[nodiscard]] virtual bool is_usable() const = 0;
  [[nodiscard]] virtual std::size_t bytes(std::size_t capacity) const = 0;
  virtual void clear(std::size_t capacity, Bytes& counter_data) const = 0;
  // Whether every metric can be worked out from data in this layout, given such data with all its passes.
  virtual bool validate(const Bytes& counter_data) = 0;
};

enum class RangeStyle : std::uint8_t {
  kEachKernel,         // We repeat the kernels.
  kEachKernelByCupti,  // CUPTI repeats each kernel within its launch call.
  kOneRange,           // One range from `start` to `stop`, with streams concurrent.
};

struct RangeSetup {
  const CounterConfig* config = nullptr;
  RangeStyle style = RangeStyle::kEachKernel;
  std::size_t capacity = 0;               // In ranges.
  const CounterLayout* layout = nullptr;  // Null for CUPTI's own.
  bool skips_kernels = false;             // Allows `set_counting`. Only where `Instruments::can_skip_kernels`.
};

// Counts ranges of one context's work, a pass at a time. Destroy it before that context. The GPU's counters are
// reserved from the first `start`, which takes 200 ms longer than the others, until it is destroyed.
class RangeProfiler {
 public:
  virtual ~RangeProfiler() = default;

  [[nodiscard]] virtual std::size_t capacity() const = 0;
  // Begins with empty counter data. The configuration and the layout must outlive the profiler.
  virtual void configure(RangeSetup setup) = 0;
  // Goes on at `pass` with counter data from earlier passes, which may come from another process.
  virtual void resume(const RangeSetup& setup, std::size_t pass, const Bytes& counter_data) = 0;
  virtual void start() = 0;
  // Within a pass, which starts out counting. Kernels that are not counted take no range and cost only their own time.
  virtual void set_counting(bool is_counting) = 0;
  // Returns whether all passes have been submitted.
  virtual bool stop() = 0;
  // Throws unless the counter data then holds exactly `ranges` ranges, since CUPTI can lose them silently.
  virtual const Bytes& decode(std::size_t ranges) = 0;
};

// The counters of a whole device over one interval, on the activity trace's clock.
struct PmSample {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::vector<double> values;
};

// Samples a one-pass configuration of a whole GPU on a timer.
class PmSampler {
 public:
  virtual ~PmSampler() = default;

  // Comes before `start`, and discards the samples that have not been decoded. The sampler must be stopped.
  virtual void set_up(std::uint64_t interval_ns, std::uint64_t buffer_bytes) = 0;
  virtual void start() = 0;
  virtual void stop() = 0;
  // About how many samples wait to be decoded.
  [[nodiscard]] virtual std::uint64_t backlog() const = 0;
  // Takes all waiting samples from the GPU, in place of those of the last call. Returns false if some were lost.
  virtual bool decode() = 0;
  // The decoded samples. Those that `wanted` turns down by their times are left out, and cost nothing.
  [[nodiscard]] virtual std::vector<PmSample> evaluate(const std::function<bool(const PmSample&)>& wanted) const = 0;
};

// Samples the instruction that a warp of one context is at, and why it is waiting.
class PcSampler {
 public:
  struct Settings {
    std::uint32_t period_exponent = 0;  // A sample on each SM every 2^n cycles.
    std::uint64_t buffer_bytes = 0;
  };
  struct Totals {
    std::uint64_t samples = 0;
    std::uint64_t dropped = 0;
    bool overflowed = false;
  };
  using Consumer = std::function<void(ModuleId, const CodeAddress&, const std::string& reason, std::uint64_t samples)>;

  virtual ~PcSampler() = default;

  // Costs the next start about 150 ms.
  virtual void set_period(std::uint32_t exponent) = 0;
  virtual void start() = 0;
  virtual void stop() = 0;
  // Passes on all that has been decoded so far.
  virtual Totals drain(const Consumer& consume) = 0;
};

// While it lives, each kernel that is launched in its context is patched to count its instructions. Patched kernels
// run tens of times slower.
class InstructionCounter {
 public:
  virtual ~InstructionCounter() = default;

  // The counts since the last call, by the low half of the module's ID. The context must be idle.
  virtual std::map<std::uint32_t, CountsByInstruction> take_counts() = 0;
};

// A second copy of one of the program's modules, in the same context.
class ModuleCopy {
 public:
  virtual ~ModuleCopy() = default;

  // From each of the original's variables to the copy's.
  [[nodiscard]] virtual std::vector<Transfer> variables() const = 0;
  // The copy's version of a kernel, with the original's settings.
  virtual KernelFunction twin_of(const KernelFunction& kernel) = 0;
};

// The metrics of a request as one chip can collect them.
struct CounterSchedule {
  std::vector<CounterConfig> groups;  // Their metrics, one after another, are those of `metrics`.
  std::vector<MetricInfo> metrics;
  MetricExpansions expansions;
  std::map<std::string, std::string> lacking;  // What was typed and is not on the chip, with the nearest that is.
};

// Makes the collectors, and knows each chip's metrics. Any thread may use it.
class Instruments {
 public:
  virtual ~Instruments() = default;

  [[nodiscard]] virtual std::string chip_of(const Device& device) const = 0;
  // A driver function that the program has called, and whose effect is not known.
  [[nodiscard]] virtual std::optional<std::string> unseen_call() const = 0;
  [[nodiscard]] virtual ModuleId module_id_of(std::span<const std::uint8_t> cubin) const = 0;

  [[nodiscard]] virtual CounterSchedule schedule(const std::string& chip, const MetricRequest& request) const = 0;
  // One group: the longest start of the list that the chip has and can sample in one pass.
  [[nodiscard]] virtual CounterSchedule schedule_on_timer(const std::string& chip,
                                                          const std::vector<std::string>& metrics) const = 0;
  [[nodiscard]] virtual bool can_skip_kernels(const CounterConfig& config) const = 0;
  [[nodiscard]] virtual std::unique_ptr<CounterLayout> compact_layout(const CounterConfig& config) const = 0;
  // The values of each of the ranges.
  [[nodiscard]] virtual std::vector<std::vector<double>> evaluate(const CounterConfig& config,
                                                                  const Bytes& counter_data,
                                                                  std::span<const std::size_t> ranges) const = 0;

  [[nodiscard]] virtual std::unique_ptr<RangeProfiler> range_profiler(const Device& device) const = 0;
  [[nodiscard]] virtual std::unique_ptr<PmSampler> pm_sampler(const Device& device,
                                                              const CounterConfig& config) const = 0;
  [[nodiscard]] virtual std::unique_ptr<PcSampler> pc_sampler(const Device& device,
                                                              const PcSampler::Settings& settings) const = 0;
  [[nodiscard]] virtual std::unique_ptr<InstructionCounter> instruction_counter(const Device& device,
                                                                                const std::string& chip) const = 0;
  // The cubin's context must be current.
  [[nodiscard]] virtual std::unique_ptr<ModuleCopy> copy_module(const LoadedCubin& cubin) const = 0;
};

}  // namespace warpscope
