#pragma once

#include <variant>

#include "model/memory_use.h"
#include "model/reasons.h"
#include "model/samples.h"
#include "model/step.h"
#include "model/timeline.h"

// What a collector tells the launcher. Each record stands alone, because the program may die after any of them.
namespace warpscope {

// Names the range that stands in for a program with no marked one. The launcher drops it if any process marks one.
constexpr const char* kWholeProgram = "whole program";

namespace record {

struct Connected {
  ProcessInfo process;
  std::map<std::string, std::string> variables;  // Only those of Plan::output_variables.
};

// The metrics that Values records of this device hold, in order.
struct MetricTable {
  std::uint32_t device = 0;
  std::vector<MetricInfo> metrics;
  std::uint32_t passes = 0;
  MetricExpansions expansions;
};

struct Launched {
  LaunchId id = 0;
  std::string kernel;
  LaunchShape shape;
  LaunchSite site;
  Reason if_unmeasured;  // It stands if nothing more is heard of this launch. With no text, it gets its usual words.
  Variant variant;
};

struct Remarked {
  LaunchId id = 0;
  std::uint32_t remarks = 0;
};

// The launch passed a block of 1, and the kernel's code supplied the real shape.
struct Reshaped {
  LaunchId id = 0;
  Dim3 grid;
  Dim3 block;
};

// Of the collection so far. Each replaces the last.
struct Usage {
  std::uint32_t device = 0;
  GpuUsage usage;
};

// Of the run so far. Each replaces the last.
struct MemoryUsed {
  std::uint32_t device = 0;
  MemoryUse use;
};

// Comes before the first record that names it.
struct Site {
  CallSiteId id = 0;
  CallSite site;
};

// The executable or library that launches a kernel.
struct KernelBinary {
  std::string kernel;
  std::string path;
};

struct StepKernel {
  std::uint32_t call = 0;  // Its place in the step.
  std::string name;
  LaunchShape shape;
  LaunchSite site;
  Variant variant;
  Timing timing;
  std::optional<LaunchId> measured_as;  // The row of a similar launch.
};

// The best account so far of the process's step. Each replaces the last.
struct StepFound {
  std::uint32_t device = 0;
  Step step;
  std::vector<StepKernel> kernels;
};

// The last step that was found is final, and all its counters have been spooled. Or the launch has been saved.
struct Answered {};

// The driver refused the launch, so it never ran.
struct Withdrawn {
  LaunchId id = 0;
};

struct Timed {
  LaunchId id = 0;
  Timing timing;
};

struct Values {
  LaunchId id = 0;
  std::vector<double> values;  // NaN where CUPTI gave none.
  std::uint32_t passes = 0;
  Precision precision = Precision::kFirm;
  bool partial = false;  // More passes are to come, and their values will be added to these.
};

struct Repeated {
  LaunchId id = 0;
  std::vector<std::uint64_t> durations_ns;
};

enum class Data : std::uint8_t { kCounters, kSource, kTimeSeries };

struct Missed {
  LaunchId id = 0;
  Data data = Data::kCounters;
  Reason reason;
  bool retracts_values = false;  // Values that were sent for it have turned out to be wrong.
};

struct Cubin {
  ModuleId module = 0;
  Bytes image;
};

struct Sampled {
  LaunchId id = 0;
  ModuleId module = 0;
  PcSamples samples;
};

struct Counted {
  LaunchId id = 0;
  ModuleId module = 0;
  CountsByInstruction counts;
};

// With no launch, the series runs along the device's timeline.
struct Series {
  std::optional<LaunchId> id;
  std::uint32_t device = 0;
  TimeSeries series;
};

// Continuous PC samples of one function, to be added to earlier ones.
struct FunctionSampled {
  std::uint32_t device = 0;
  ModuleId module = 0;
  std::string function;
  PcSamples samples;
};

// Something that could not be collected, counted for the report's header.
struct Lost {
  std::string what;
  std::uint64_t count = 0;
};

// Running totals of the process, each replacing the last.
struct Tally {
  std::uint64_t seen = 0;
  std::map<std::string, std::uint64_t> removed_by;  // By flag.
  std::vector<std::string> new_kernels;
};

struct Progress {
  std::uint32_t pass = 0;
  std::uint32_t passes = 0;
  std::uint64_t launches = 0;  // In this window.
};

struct Notice {
  bool is_failure = false;
  std::string text;
};

// A pass had to wait for another process's, so the launcher should make at least this many runs after the first.
struct RunsNeeded {
  std::uint32_t runs = 0;
};

struct RegionMarked {};

// Profiling has failed in this process, so the launches that are still unmeasured will stay so.
struct Stopped {};
// All that was collected before the switchboard showed this value has been spooled.
struct CollectionEnded {
  std::uint32_t collection = 0;
};

// The counters that a timer sampled while a step ran. Each replaces the last.
struct StepSampled {
  std::vector<MetricInfo> metrics;
  std::vector<Values> kernels;  // In place of a row's ID, each has the time at which its kernel started.
  Reason failure;               // Why any other kernel has none.
};

}  // namespace record

using Record =
    std::variant<record::Connected, DeviceInfo, record::MetricTable, record::Launched, record::Withdrawn, record::Timed,
                 record::Values, record::Repeated, record::Missed, record::Cubin, record::Sampled, record::Counted,
                 record::Series, record::FunctionSampled, TimelineEvent, record::Lost, record::Tally, record::Progress,
                 record::Notice, record::RegionMarked, record::Stopped, record::CollectionEnded, record::RunsNeeded,
                 record::Remarked, record::Reshaped, record::Usage, record::Site, record::StepFound, record::Answered,
                 record::KernelBinary, record::MemoryUsed, record::StepSampled>;

class RecordSink {
 public:
  virtual ~RecordSink() = default;
  // Safe from any thread. Never throws: a sink that cannot write drops the record and remembers that it failed.
  virtual void emit(const Record& record) = 0;
  // The same for many, which a sink may write at once.
  virtual void emit_all(std::span<const Record> records) {
    for (const Record& record : records) emit(record);
  }
};

}  // namespace warpscope
