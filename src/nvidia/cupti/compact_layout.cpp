#include "nvidia/cupti/compact_layout.h"

#include <nvperf_cuda_host.h>
#include <nvperf_host.h>

#include <algorithm>
#include <cmath>

#include "model/metrics.h"
#include "nvidia/cupti/metric_anatomy.h"

namespace warpscope::nvidia {
namespace {

// CUDA 13.1 took this out of nvperf's headers too.
struct AddRawCountersParams {
  std::size_t struct_size = sizeof(AddRawCountersParams);
  void* reserved = nullptr;
  NVPA_CounterDataBuilder* builder = nullptr;
  std::size_t request_size = RawCounterRequest::kBytes;
  std::size_t request_count = 0;
  const RawCounterRequest* requests = nullptr;
};

Bytes describe_layout(const std::string& chip, const std::set<std::string>& counters,
                      const std::set<std::string>& with_instances) {
  auto open = WARPSCOPE_PARAMS(NVPW_CUDA_CounterDataBuilder_Create_Params);
  open.pChipName = chip.c_str();
  if (counters.empty() || !fits_handwritten_structs() || !call_nvperf("NVPW_CUDA_CounterDataBuilder_Create", open))
    return {};

  std::vector<RawCounterRequest> requests;
  requests.reserve(counters.size());
  for (const std::string& counter : counters) {
    requests.push_back({.name = counter.c_str(), .keeps_instances = with_instances.contains(counter)});
  }
  AddRawCountersParams add{
      .builder = open.pCounterDataBuilder, .request_count = requests.size(), .requests = requests.data()};

  Bytes prefix;
  auto get = WARPSCOPE_PARAMS(NVPW_CounterDataBuilder_GetCounterDataPrefix_Params);
  get.pCounterDataBuilder = open.pCounterDataBuilder;
  if (call_nvperf("NVPW_CounterDataBuilder_AddRawCounters", add) &&
      call_nvperf("NVPW_CounterDataBuilder_GetCounterDataPrefix", get)) {
    prefix.resize(get.bytesCopied);
    get.bytesAllocated = prefix.size();
    get.pBuffer = prefix.data();
    if (!call_nvperf("NVPW_CounterDataBuilder_GetCounterDataPrefix", get)) prefix.clear();
  }
  auto close = WARPSCOPE_PARAMS(NVPW_CounterDataBuilder_Destroy_Params);
  close.pCounterDataBuilder = open.pCounterDataBuilder;
  call_nvperf("NVPW_CounterDataBuilder_Destroy", close);
  return prefix;
}

}  // namespace

CompactLayout::CompactLayout(const CounterConfig& config)
    : catalog_(config.chip), with_parts_{config.chip, config.source, config.metrics} {
  if (!has_deprecated("cuptiProfilerCounterDataImageInitialize")) return;
  for (const std::string& metric : config.metrics) {
    if (!catalog_.is_throughput(metric)) continue;
    std::vector<std::string> parts = catalog_.breakdown(metric);
    if (parts.empty()) return;
    std::ranges::move(parts, std::back_inserter(with_parts_.metrics));
  }
  std::vector<std::string> by_instance;
  std::ranges::copy_if(with_parts_.metrics, std::back_inserter(by_instance), needs_instances);
  const MetricAnatomy& anatomy = catalog_.anatomy();
  prefix_ = describe_layout(config.chip, anatomy.raw_counters_of(config.metrics), anatomy.raw_counters_of(by_instance));
}

CUpti_Profiler_CounterDataImageOptions CompactLayout::options(std::size_t capacity) const {
  constexpr std::uint32_t kLongestRangeName = 64;
  auto options = WARPSCOPE_PARAMS(CUpti_Profiler_CounterDataImageOptions);
  options.pCounterDataPrefix = prefix_.data();
  options.counterDataPrefixSize = prefix_.size();
  options.maxNumRanges = options.maxNumRangeTreeNodes = static_cast<std::uint32_t>(capacity);
  options.maxRangeNameLength = kLongestRangeName;
  return options;
}

std::size_t CompactLayout::bytes(std::size_t capacity) const {
  const CUpti_Profiler_CounterDataImageOptions layout = options(capacity);
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_CounterDataImage_CalculateSize_Params);
  params.sizeofCounterDataImageOptions = layout.structSize;
  params.pOptions = &layout;
  check(call_deprecated("cuptiProfilerCounterDataImageCalculateSize", params), "size the counter data");
  return params.counterDataImageSize;
}

void CompactLayout::clear(std::size_t capacity, Bytes& counter_data) const {
  const CUpti_Profiler_CounterDataImageOptions layout = options(capacity);
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_CounterDataImage_Initialize_Params);
  params.sizeofCounterDataImageOptions = layout.structSize;
  params.pOptions = &layout;
  params.counterDataImageSize = counter_data.size();
  params.pCounterDataImage = counter_data.data();
  check(call_deprecated("cuptiProfilerCounterDataImageInitialize", params), "prepare the counter data");
}

// What a metric needs follows from its formula, so one range speaks for all.
bool CompactLayout::validate(const Bytes& counter_data) {
  if (!is_validated_ && std::ranges::any_of(catalog_.evaluate(with_parts_, counter_data, 0),
                                            [](double value) { return std::isnan(value); })) {
    prefix_.clear();
  }
  is_validated_ = true;
  return is_usable();
}

}  // namespace warpscope::nvidia
