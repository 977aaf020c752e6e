#include "nvidia/cupti/metric_catalog.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/split.hpp>

#include "nvidia/cupti/metric_anatomy.h"

namespace warpscope::nvidia {
namespace {

// CUPTI's units name the clock or cache that they belong to ("gpc_cycle", "l2_sector"). Scripts know the plain ones.
std::string plain_unit(const std::string& unit) {
  static const std::map<std::string, std::string> kShort = {
      {"nanosecond", "ns"}, {"percent", "%"}, {"instruction", "inst"}, {"second", "s"}};
  std::vector<std::string> parts;
  boost::split(parts, unit, boost::is_any_of("/"));
  for (std::string& part : parts) {
    part.erase(0, part.rfind('_') + 1);
    if (part.starts_with("cycle") && part != "cycle") part.erase(0, std::string_view("cycle").size());
    if (kShort.contains(part)) part = kShort.at(part);
  }
  const std::string plain = boost::join(parts, "/");
  return plain == "cycle/s" ? "hz" : plain;
}

CUpti_Profiler_Host_GetMetricProperties_Params properties_of(CUpti_Profiler_Host_Object* host,
                                                             const std::string& metric) {
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_Host_GetMetricProperties_Params);
  params.pHostObject = host;
  params.pMetricName = metric.c_str();
  check(cupti().cuptiProfilerHostGetMetricProperties(&params), "describe the metric " + metric);
  return params;
}

}  // namespace

void MetricCatalog::Close::operator()(CUpti_Profiler_Host_Object* host) const noexcept {
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_Host_Deinitialize_Params);
  params.pHostObject = host;
  cupti().cuptiProfilerHostDeinitialize(&params);
}

std::vector<std::string> MetricCatalog::chips() {
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_Host_GetSupportedChips_Params);
  check(cupti().cuptiProfilerHostGetSupportedChips(&params), "list the chips");
  std::vector<std::string> names(params.ppChipNames, params.ppChipNames + params.numChips);
  std::erase_if(names, [](const std::string& name) { return name.starts_with("GV"); });  // CUDA 13 dropped Volta.
  return names;
}

MetricCatalog::MetricCatalog(std::string chip, MetricSource source) : chip_(std::move(chip)), source_(source) {
  auto open = WARPSCOPE_PARAMS(CUpti_Profiler_Host_Initialize_Params);
  open.profilerType =
      source == MetricSource::kRanges ? CUPTI_PROFILER_TYPE_RANGE_PROFILER : CUPTI_PROFILER_TYPE_PM_SAMPLING;
  open.pChipName = chip_.c_str();
  check(cupti().cuptiProfilerHostInitialize(&open), "load the metrics of " + chip_);
  host_.reset(open.pHostObject);

  for (int type = 0; type < CUPTI_METRIC_TYPE__COUNT; ++type) {
    auto list = WARPSCOPE_PARAMS(CUpti_Profiler_Host_GetBaseMetrics_Params);
    list.pHostObject = host_.get();
    list.metricType = static_cast<CUpti_MetricType>(type);
    check(cupti().cuptiProfilerHostGetBaseMetrics(&list), "list the metrics of " + chip_);
    for (const char* name : std::span(list.ppMetricNames, list.numMetrics)) types_.emplace(name, type);
  }
}

std::vector<BaseMetric> MetricCatalog::base_metrics() const {
  constexpr const char* kTypeNames[] = {"counter", "ratio", "throughput"};
  std::vector<BaseMetric> metrics;
  metrics.reserve(types_.size());
  for (const auto& [name, type] : types_) metrics.push_back({name, kTypeNames[type]});
  return metrics;
}

// CUPTI 12 answers questions about a base metric only under one of its whole names.
std::string MetricCatalog::whole_name(const std::string& metric) const {
  constexpr std::array<const char*, 3> kSuffixOfType = {".sum", ".ratio", ".avg.pct_of_peak_sustained_elapsed"};
  const auto type = types_.find(metric);
  return type != types_.end() && cupti().version < 130000 ? metric + kSuffixOfType.at(type->second) : metric;
}

std::vector<std::string> MetricCatalog::suffixes(const std::string& base) const {
  const auto type = types_.find(base);
  if (type == types_.end()) return {};
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_Host_GetSubMetrics_Params);
  params.pHostObject = host_.get();
  params.metricType = static_cast<CUpti_MetricType>(type->second);
  const std::string whole = whole_name(base);
  params.pMetricName = whole.c_str();
  check(cupti().cuptiProfilerHostGetSubMetrics(&params), "list the suffixes of " + base);
  return {params.ppSubMetrics, params.ppSubMetrics + params.numOfSubmetrics};
}

// Some base names have dots of their own.
std::optional<std::string> MetricCatalog::base_of(const std::string& metric) const {
  for (std::size_t dot = metric.find('.'); dot != std::string::npos; dot = metric.find('.', dot + 1)) {
    if (types_.contains(metric.substr(0, dot))) return metric.substr(0, dot);
  }
  return std::nullopt;
}

bool MetricCatalog::has(const std::string& metric) const {
  const std::optional<std::string> base = base_of(metric);
  return base && std::ranges::count(suffixes(*base), metric.substr(base->size())) > 0;
}

std::string MetricCatalog::unit(const std::string& metric) const {
  const char* unit = properties_of(host_.get(), whole_name(metric)).pDimUnit;
  return plain_unit(unit != nullptr ? unit : "");
}

std::string MetricCatalog::description(const std::string& metric) const {
  const char* text = properties_of(host_.get(), whole_name(metric)).pDescription;
  return text != nullptr ? text : "";
}

bool MetricCatalog::is_throughput(const std::string& metric) const {
  const std::optional<std::string> base = base_of(metric);
  return base && types_.at(*base) == CUPTI_METRIC_TYPE_THROUGHPUT;
}

const MetricAnatomy& MetricCatalog::anatomy() const {
  if (!anatomy_) anatomy_ = std::make_shared<MetricAnatomy>(chip_);
  return *anatomy_;
}

std::vector<std::string> MetricCatalog::breakdown(const std::string& throughput) const {
  if (!is_throughput(throughput)) return {};
  const std::string base = base_of(throughput).value_or("");
  std::vector<std::string> parts;
  for (const std::string& counter : anatomy().counters_of(base)) {
    if (std::string part = counter + throughput.substr(base.size()); has(part)) parts.push_back(std::move(part));
  }
  return parts;
}

CounterConfig MetricCatalog::configure(std::vector<std::string> metrics) const {
  CounterConfig config{chip_, source_, std::move(metrics), {}, 0};
  // Added metrics accumulate in a host object, and one that is refused spoils it. All go in one call, since CUPTI
  // schedules each call's metrics into passes of their own.
  const MetricCatalog fresh(chip_, source_);
  std::vector<const char*> names = config.names();
  auto add = WARPSCOPE_PARAMS(CUpti_Profiler_Host_ConfigAddMetrics_Params);
  add.pHostObject = fresh.host_.get();
  add.ppMetricNames = names.data();
  add.numMetrics = names.size();
  check(cupti().cuptiProfilerHostConfigAddMetrics(&add), "schedule the metrics");

  auto size = WARPSCOPE_PARAMS(CUpti_Profiler_Host_GetConfigImageSize_Params);
  size.pHostObject = fresh.host_.get();
  check(cupti().cuptiProfilerHostGetConfigImageSize(&size), "size the counter configuration");
  config.image.resize(size.configImageSize);
  auto get = WARPSCOPE_PARAMS(CUpti_Profiler_Host_GetConfigImage_Params);
  get.pHostObject = fresh.host_.get();
  get.configImageSize = config.image.size();
  get.pConfigImage = config.image.data();
  check(cupti().cuptiProfilerHostGetConfigImage(&get), "build the counter configuration");

  auto count = WARPSCOPE_PARAMS(CUpti_Profiler_Host_GetNumOfPasses_Params);
  count.configImageSize = config.image.size();
  count.pConfigImage = config.image.data();
  check(cupti().cuptiProfilerHostGetNumOfPasses(&count), "count the passes");
  config.passes = std::max<std::size_t>(count.numOfPasses, 1);
  return config;
}

std::vector<double> MetricCatalog::evaluate(const CounterConfig& config, std::span<const std::uint8_t> counter_data,
                                            std::size_t range) const {
  std::vector<const char*> names = config.names();
  std::vector<double> values(names.size());
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_Host_EvaluateToGpuValues_Params);
  params.pHostObject = host_.get();
  params.pCounterDataImage = counter_data.data();
  params.counterDataImageSize = counter_data.size();
  params.rangeIndex = range;
  params.ppMetricNames = names.data();
  params.numMetrics = names.size();
  params.pMetricValues = values.data();
  check(cupti().cuptiProfilerHostEvaluateToGpuValues(&params), "evaluate the counters");
  return values;
}

}  // namespace warpscope::nvidia
