#pragma once

#include <unordered_map>

#include "model/frameworks/framework.h"
#include "model/names.h"
#include "model/records.h"
#include "model/trials.h"

// The whole content of a report.
namespace warpscope {

struct SourceData {
  ModuleId module = 0;
  std::optional<PcSamples> samples;
  CountsByInstruction counts;
};

struct Launch {
  std::uint64_t id = 0;
  std::uint32_t process = 0;  // These three index the profile's lists.
  std::uint32_t gpu = 0;
  std::uint32_t kernel = 0;
  LaunchShape shape;
  LaunchSite site;
  Variant variant;
  std::uint32_t remarks = 0;
  std::optional<Timing> timing;
  std::uint32_t passes = 0;
  Precision precision = Precision::kFirm;
  Reason not_measured;  // Why counters, source data or time series are missing, if they are.
  Reason no_source;
  Reason no_series;
  std::optional<LaunchId> stand_in;  // The launch of its kind that was measured in its place.
  std::vector<double> values;        // By the profile's metrics. NaN, or past the end, if missing.
  std::vector<std::uint64_t> repeats_ns;
  std::optional<SourceData> source;
  TimeSeries series;
  // A row can stand for launches that have none of their own: under --top, and late in a long run.
  std::uint64_t stands_for = 1;
  std::optional<std::uint64_t> total_ns;
  std::uint64_t deviation_ns = 0;  // The standard deviation of their times.

  // How many earlier launches of its process `Profile::selecting_name` would match. Not stored.
  std::uint64_t earlier_namesakes = 0;

  [[nodiscard]] std::optional<std::uint64_t> duration_ns() const {
    return timing ? std::optional(timing->duration_ns()) : std::nullopt;
  }
  [[nodiscard]] std::uint64_t gpu_time_ns() const { return total_ns.value_or(duration_ns().value_or(0)); }
  [[nodiscard]] double mean_time_ns() const { return ratio(gpu_time_ns(), stands_for); }
  [[nodiscard]] bool has(std::uint32_t remark) const { return (remarks & remark) != 0; }
  // Whether the run chose not to measure it, as against failing to.
  [[nodiscard]] bool is_passed_over() const {
    return not_measured.code == ReasonCode::kPassedOver || not_measured.code == ReasonCode::kHasStandIn;
  }
};

// One GPU as one process sees it.
struct Gpu {
  std::uint32_t process = 0;
  DeviceInfo info;
  std::map<std::string, double> ceilings;  // What `calibrate` measured, in bytes or FLOP per second.
  TimeSeries tracks;
  std::vector<TimelineEvent> events;
  std::optional<GpuUsage> usage;    // Only in a survey.
  std::optional<MemoryUse> memory;  // Only from `memory`.
};

constexpr const char* kCaptureExtension = ".wscap";

struct Settings {
  std::string tool_version;
  Mode mode = Mode::kKernel;
  std::vector<std::string> command;  // Only its names: see names_in_command.
  // As a report of format 1 holds it, with its arguments. Only the session page shows it, and it is never written.
  std::vector<std::string> command_of_format_1;
  bool filters_by_name = false;              // The run may have left out launches by their kernel's name.
  std::vector<std::string> selecting_flags;  // Those that chose the launches, for suggesting a deeper run.
  bool evict_cache = true;
  std::vector<std::string> sections;
  std::vector<std::string> own_sections;  // The text of those that came from --section-folder.
  std::vector<std::string> typed_metrics;
  std::uint64_t unlisted_ns = 0;  // The GPU time of the kernels that --top left out.

  [[nodiscard]] bool is_of_a_capture() const { return command.size() == 1 && command[0].ends_with(kCaptureExtension); }
};

class Profile {
 public:
  Settings settings;
  std::vector<ProcessInfo> processes;
  std::vector<Gpu> gpus;
  std::vector<Launch> launches;
  std::vector<CallSite> call_sites = std::vector<CallSite>(1);
  std::vector<Step> steps;       // From `advise`, one for each process.
  std::optional<Trials> trials;  // From `try`.
  MetricExpansions expansions;
  std::map<ModuleId, Module> modules;
  std::map<std::string, std::string> sources;  // By path.
  // The user has asked for that text to be passed on. If not, a page that leaves this machine gets only the lines that
  // its figures are about. Not stored.
  bool may_share_sources = false;
  std::map<std::string, std::uint64_t> lost;
  std::vector<record::Notice> notices;

  [[nodiscard]] const std::vector<KernelNames>& kernels() const { return kernels_; }
  [[nodiscard]] const std::vector<MetricInfo>& metrics() const { return metrics_; }
  [[nodiscard]] const KernelNames& names_of(const Launch& launch) const { return kernels_[launch.kernel]; }
  [[nodiscard]] const CallSite& site_of(const Launch& launch) const { return call_sites[launch.site.call_site]; }
  [[nodiscard]] bool is_users_own(const Launch& launch) const {
    return warpscope::is_users_own(names_of(launch), site_of(launch));
  }
  // The framework in whose words a remedy for this call site must be. If the site shows none, as that of a library call
  // often does not, it is the first that any kernel or site shows. Null for a program that uses CUDA directly.
  [[nodiscard]] const Framework* framework_at(const CallSite& site) const;
  // Null if it is not there, as when a filter has left it out.
  [[nodiscard]] const Launch* find_launch(LaunchId id) const;
  [[nodiscard]] std::optional<std::uint32_t> find_metric(const std::string& name) const;

  // The name that -k needs in order to find the launch again in another run.
  [[nodiscard]] const std::string& selecting_name(const Launch& launch) const;
  // Fills in `earlier_namesakes`. Call it before any launch is filtered out.
  void count_namesakes();

  // These return the index, which is an old one if the name is known.
  std::uint32_t add_kernel(const std::string& mangled, const std::string& binary = "");
  std::uint32_t add_metric(const MetricInfo& metric);
  // Returns false if it was there already.
  bool add_notice(const record::Notice& notice);

  // Takes over all of another profile. Its launches are numbered on from this one's.
  void append(Profile other);

 private:
  std::vector<KernelNames> kernels_;
  std::vector<MetricInfo> metrics_;
  std::unordered_map<std::string, std::uint32_t> kernel_index_;
  std::unordered_map<std::string, std::uint32_t> metric_index_;
};

// The names that --replay-mode and reports use.
std::string_view name_of(Mode mode);
std::optional<Mode> mode_named(std::string_view name);

}  // namespace warpscope
