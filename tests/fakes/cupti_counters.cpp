// The fake CUPTI's metrics, range profiler and samplers.
#include <cupti_pcsampling.h>
#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "fakes/fake_gpu.h"

namespace warpscope::fake {

namespace {

constexpr std::size_t kCounterCount = std::size(kCounters);
constexpr std::uint32_t kCubinChecksum = 77;

// A configuration image is a byte for each pass: the index of the counter that it collects.
struct HostObject {
  CUpti_ProfilerType type = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
  std::vector<std::uint8_t> counters;
};

// Counter data is a list of these. The first one's `end_ns` says how many of the others are filled.
struct Entry {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::array<double, kCounterCount> values{};
};

Entry* entries_of(const std::uint8_t* counter_data) {
  return reinterpret_cast<Entry*>(const_cast<std::uint8_t*>(counter_data));
}

int clear(std::uint8_t* counter_data, std::size_t bytes) {
  Entry blank;
  blank.values.fill(NAN);
  std::fill_n(entries_of(counter_data), bytes / sizeof(Entry), blank);
  return CUPTI_SUCCESS;
}

std::uint8_t index_of(std::string_view metric) {
  return static_cast<std::uint8_t>(std::ranges::find(kCounters, metric.substr(0, metric.find('.'))) - kCounters);
}

const char* chip_name() {
  const char* chosen = std::getenv(kChipVariable);
  return chosen != nullptr ? chosen : "GH-FAKE";
}

// Only one of CUPTI's collectors can be on.
template <class State>
int enable(std::optional<State>& collector, State state) {
  if (gpu().range_profiler || gpu().pc_sampler || gpu().pm_sampler || gpu().counted_kernels)
    return CUPTI_ERROR_INVALID_OPERATION;
  collector = std::move(state);
  return CUPTI_SUCCESS;
}

template <class State>
int disable(std::optional<State>& collector) {
  collector.reset();
  return CUPTI_SUCCESS;
}

// Like the real one, it waits for the context at both ends of a pass. Returns whether that was the last.
bool stop_pass(Lock& lock) {
  wait_for_context(lock, gpu().range_profiler.value().context);
  RangeProfilerState& profiler = gpu().range_profiler.value();
  CUpti_RangeProfiler_SetConfig_Params& config = profiler.config;
  Entry* entries = entries_of(config.pCounterDataImage);
  profiler.in_pass = false;
  profiler.ranges.resize(std::min(profiler.ranges.size(), config.maxRangesPerPass));
  for (std::size_t at = 0; at < profiler.ranges.size(); ++at) {
    entries[1 + at].values.at(config.pConfig[config.passIndex]) = profiler.ranges[at];
  }
  entries[0].end_ns = profiler.ranges.size();
  config.passIndex = (config.passIndex + 1) % config.configSize;
  return config.passIndex == 0;
}

int decode_samples(CUpti_PmSampling_DecodeData_Params& params) {
  PmSamplerState& sampler = gpu().pm_sampler.value();
  Entry* entries = entries_of(params.pCounterDataImage);
  const std::size_t capacity = params.counterDataImageSize / sizeof(Entry) - 1;
  // Longer samples than were asked for keep the fake quick.
  const std::uint64_t until_ns = sampler.stopped_at_ns.value_or(now_ns());
  const std::uint64_t step_ns = std::max(sampler.interval_ns, (until_ns - sampler.decoded_until_ns) / 16);
  std::uint64_t& count = entries[0].end_ns;
  while (count < capacity && sampler.decoded_until_ns < until_ns) {
    const std::uint64_t length_ns = count == 0 ? sampler.interval_ns : step_ns;
    Entry& entry = entries[++count];
    entry.start_ns = sampler.decoded_until_ns;
    entry.end_ns = sampler.decoded_until_ns = std::min(until_ns, entry.start_ns + length_ns);
    entry.values.fill(1);
  }
  return answer(&params.decodeStopReason, CUPTI_PM_SAMPLING_DECODE_STOP_REASON_END_OF_RECORDS);
}

int read_pc_samples(CUpti_PCSamplingData& data) {
  for (const auto& [function, samples] : std::exchange(gpu().pc_sampler.value().samples, {})) {
    CUpti_PCSamplingPCData& record = data.pPcData[data.totalNumPcs++];
    record.cubinCrc = kCubinChecksum;
    record.functionName = const_cast<char*>(function->name.c_str());
    record.stallReasonCount = 1;
    record.stallReason[0] = {0, samples};
    data.totalSamples += samples;
  }
  return CUPTI_SUCCESS;
}

}  // namespace
}  // namespace warpscope::fake

using namespace warpscope::fake;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): NVIDIA's names.

FAKE_CUPTI(cuptiProfilerInitialize, (CUpti_Profiler_Initialize_Params*), { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiPmSamplingGetCounterAvailability, (CUpti_PmSampling_GetCounterAvailability_Params * params), {
  if (params->pCounterAvailabilityImage == nullptr) return answer(&params->counterAvailabilityImageSize, 1);
  return gpu().are_counters_held_elsewhere ? CUPTI_ERROR_HARDWARE_BUSY : CUPTI_SUCCESS;
})
FAKE_CUPTI(cuptiDeviceGetChipName, (CUpti_Device_GetChipName_Params * params),
           { return answer(&params->pChipName, chip_name()); })
FAKE_CUPTI(cuptiGetCubinCrc, (CUpti_GetCubinCrcParams * params), { return answer(&params->cubinCrc, kCubinChecksum); })

FAKE_CUPTI(cuptiProfilerHostGetSupportedChips, (CUpti_Profiler_Host_GetSupportedChips_Params * params), {
  static const char* chip = chip_name();
  params->ppChipNames = &chip;
  return answer(&params->numChips, 1);
})
FAKE_CUPTI(cuptiProfilerHostInitialize, (CUpti_Profiler_Host_Initialize_Params * params),
           { return hand_out(&params->pHostObject, *new HostObject{params->profilerType}); })
FAKE_CUPTI(cuptiProfilerHostDeinitialize, (CUpti_Profiler_Host_Deinitialize_Params * params), {
  delete &object_of<HostObject>(params->pHostObject);
  return CUPTI_SUCCESS;
})
FAKE_CUPTI(cuptiProfilerHostGetBaseMetrics, (CUpti_Profiler_Host_GetBaseMetrics_Params * params), {
  params->ppMetricNames = const_cast<const char**>(kCounters);
  return answer(&params->numMetrics, params->metricType == CUPTI_METRIC_TYPE_COUNTER ? kCounterCount : 0);
})
FAKE_CUPTI(cuptiProfilerHostGetSubMetrics, (CUpti_Profiler_Host_GetSubMetrics_Params * params), {
  static const char* suffix = ".sum";
  params->ppSubMetrics = &suffix;
  return answer(&params->numOfSubmetrics, 1);
})
FAKE_CUPTI(cuptiProfilerHostGetMetricProperties, (CUpti_Profiler_Host_GetMetricProperties_Params * params),
           { return answer(&params->pDimUnit, ""); })
FAKE_CUPTI(cuptiProfilerHostConfigAddMetrics, (CUpti_Profiler_Host_ConfigAddMetrics_Params * params), {
  auto& host = object_of<HostObject>(params->pHostObject);
  for (const char* name : std::span(params->ppMetricNames, params->numMetrics)) host.counters.push_back(index_of(name));
  if (host.type == CUPTI_PROFILER_TYPE_PM_SAMPLING) host.counters.resize(1);
  return CUPTI_SUCCESS;
})
FAKE_CUPTI(cuptiProfilerHostGetConfigImageSize, (CUpti_Profiler_Host_GetConfigImageSize_Params * params),
           { return answer(&params->configImageSize, object_of<HostObject>(params->pHostObject).counters.size()); })
FAKE_CUPTI(cuptiProfilerHostGetConfigImage, (CUpti_Profiler_Host_GetConfigImage_Params * params), {
  std::ranges::copy(object_of<HostObject>(params->pHostObject).counters, params->pConfigImage);
  return CUPTI_SUCCESS;
})
FAKE_CUPTI(cuptiProfilerHostGetNumOfPasses, (CUpti_Profiler_Host_GetNumOfPasses_Params * params),
           { return answer(&params->numOfPasses, params->configImageSize); })
FAKE_CUPTI(cuptiProfilerHostEvaluateToGpuValues, (CUpti_Profiler_Host_EvaluateToGpuValues_Params * params), {
  const Entry& entry = entries_of(params->pCounterDataImage)[1 + params->rangeIndex];
  for (std::size_t at = 0; at < params->numMetrics; ++at)
    params->pMetricValues[at] = entry.values.at(index_of(params->ppMetricNames[at]));
  return CUPTI_SUCCESS;
})

FAKE_CUPTI(cuptiRangeProfilerEnable, (CUpti_RangeProfiler_Enable_Params * params),
           { return enable(gpu().range_profiler, {&object_of<Context>(params->ctx)}); })
FAKE_CUPTI(cuptiRangeProfilerDisable, (CUpti_RangeProfiler_Disable_Params*), { return disable(gpu().range_profiler); })
FAKE_CUPTI(cuptiRangeProfilerGetCounterDataSize, (CUpti_RangeProfiler_GetCounterDataSize_Params * params),
           { return answer(&params->counterDataSize, (params->maxNumOfRanges + 1) * sizeof(Entry)); })
FAKE_CUPTI(cuptiRangeProfilerCounterDataImageInitialize,
           (CUpti_RangeProfiler_CounterDataImage_Initialize_Params * params),
           { return clear(params->pCounterData, params->counterDataSize); })
FAKE_CUPTI(cuptiRangeProfilerSetConfig, (CUpti_RangeProfiler_SetConfig_Params * params),
           { return answer(&gpu().range_profiler.value().config, *params); })
FAKE_CUPTI(cuptiRangeProfilerStart, (CUpti_RangeProfiler_Start_Params*), {
  wait_for_context(lock, gpu().range_profiler.value().context);
  gpu().range_profiler.value().ranges.clear();
  return answer(&gpu().range_profiler.value().in_pass, true);
})
FAKE_CUPTI(cuptiRangeProfilerPushRange, (CUpti_RangeProfiler_PushRange_Params*), {
  gpu().range_profiler.value().ranges.push_back(0);
  return CUPTI_SUCCESS;
})
FAKE_CUPTI(cuptiRangeProfilerPopRange, (CUpti_RangeProfiler_PopRange_Params*), { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiRangeProfilerStop, (CUpti_RangeProfiler_Stop_Params * params),
           { return answer(&params->isAllPassSubmitted, stop_pass(lock)); })
FAKE_CUPTI(cuptiRangeProfilerDecodeData, (CUpti_RangeProfiler_DecodeData_Params*), { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiRangeProfilerGetCounterDataInfo, (CUpti_RangeProfiler_GetCounterDataInfo_Params * params),
           { return answer(&params->numTotalRanges, entries_of(params->pCounterDataImage)->end_ns); })

// The deprecated interface, on the same state. A kernel that is launched while it does not count may still be running
// when it starts to, and the real one waits for that.
FAKE_CUPTI(cuptiProfilerBeginSession, (CUpti_Profiler_BeginSession_Params * params), {
  RangeProfilerState profiler{&object_of<Context>(params->ctx)};
  profiler.config.pCounterDataImage = params->pCounterDataImage;
  profiler.config.maxRangesPerPass = params->maxRangesPerPass;
  profiler.config.range = params->range;
  return enable(gpu().range_profiler, profiler);
})
FAKE_CUPTI(cuptiProfilerEndSession, (CUpti_Profiler_EndSession_Params*), { return disable(gpu().range_profiler); })
FAKE_CUPTI(cuptiProfilerSetConfig, (CUpti_Profiler_SetConfig_Params * params), {
  CUpti_RangeProfiler_SetConfig_Params& config = gpu().range_profiler.value().config;
  config.pConfig = params->pConfig;
  config.configSize = params->configSize;
  return answer(&config.passIndex, params->passIndex);
})
FAKE_CUPTI(cuptiProfilerUnsetConfig, (CUpti_Profiler_UnsetConfig_Params*), { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiProfilerBeginPass, (CUpti_Profiler_BeginPass_Params*), {
  gpu().range_profiler.value().ranges.clear();
  return CUPTI_SUCCESS;
})
FAKE_CUPTI(cuptiProfilerEnableProfiling, (CUpti_Profiler_EnableProfiling_Params*), {
  wait_for_context(lock, gpu().range_profiler.value().context);
  return answer(&gpu().range_profiler.value().in_pass, true);
})
FAKE_CUPTI(cuptiProfilerDisableProfiling, (CUpti_Profiler_DisableProfiling_Params*),
           { return answer(&gpu().range_profiler.value().in_pass, false); })
FAKE_CUPTI(cuptiProfilerEndPass, (CUpti_Profiler_EndPass_Params * params),
           { return answer(&params->allPassesSubmitted, stop_pass(lock)); })
FAKE_CUPTI(cuptiProfilerFlushCounterData, (CUpti_Profiler_FlushCounterData_Params*), { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiProfilerCounterDataImageCalculateScratchBufferSize,
           (CUpti_Profiler_CounterDataImage_CalculateScratchBufferSize_Params*), { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiProfilerCounterDataImageInitializeScratchBuffer,
           (CUpti_Profiler_CounterDataImage_InitializeScratchBuffer_Params*), { return CUPTI_SUCCESS; })

FAKE_CUPTI(cuptiPmSamplingEnable, (CUpti_PmSampling_Enable_Params * params), {
  hand_out(&params->pPmSamplingObject, gpu().pm_sampler);
  return enable(gpu().pm_sampler, {});
})
FAKE_CUPTI(cuptiPmSamplingDisable, (CUpti_PmSampling_Disable_Params*), { return disable(gpu().pm_sampler); })
FAKE_CUPTI(cuptiPmSamplingSetConfig, (CUpti_PmSampling_SetConfig_Params * params),
           { return answer(&gpu().pm_sampler.value().interval_ns, params->samplingInterval); })
FAKE_CUPTI(cuptiPmSamplingStart, (CUpti_PmSampling_Start_Params*), {
  PmSamplerState& sampler = gpu().pm_sampler.value();
  return answer(&sampler.decoded_until_ns, now_ns() - sampler.interval_ns);
})
FAKE_CUPTI(cuptiPmSamplingStop, (CUpti_PmSampling_Stop_Params*),
           { return answer(&gpu().pm_sampler.value().stopped_at_ns, now_ns()); })
FAKE_CUPTI(cuptiPmSamplingGetCounterDataSize, (CUpti_PmSampling_GetCounterDataSize_Params * params),
           { return answer(&params->counterDataSize, (std::min(params->maxSamples, 64U) + 1) * sizeof(Entry)); })
FAKE_CUPTI(cuptiPmSamplingCounterDataImageInitialize, (CUpti_PmSampling_CounterDataImage_Initialize_Params * params),
           { return clear(params->pCounterData, params->counterDataSize); })
FAKE_CUPTI(cuptiPmSamplingDecodeData, (CUpti_PmSampling_DecodeData_Params * params),
           { return decode_samples(*params); })
FAKE_CUPTI(cuptiPmSamplingGetCounterDataInfo, (CUpti_PmSampling_GetCounterDataInfo_Params * params),
           { return answer(&params->numCompletedSamples, entries_of(params->pCounterDataImage)->end_ns); })
FAKE_CUPTI(cuptiPmSamplingCounterDataGetSampleInfo, (CUpti_PmSampling_CounterData_GetSampleInfo_Params * params), {
  const Entry& entry = entries_of(params->pCounterDataImage)[1 + params->sampleIndex];
  params->startTimestamp = entry.start_ns;
  return answer(&params->endTimestamp, entry.end_ns);
})

FAKE_CUPTI(cuptiPCSamplingEnable, (CUpti_PCSamplingEnableParams * params),
           { return enable(gpu().pc_sampler, {&object_of<Context>(params->ctx)}); })
FAKE_CUPTI(cuptiPCSamplingDisable, (CUpti_PCSamplingDisableParams*), { return disable(gpu().pc_sampler); })
FAKE_CUPTI(cuptiPCSamplingGetNumStallReasons, (CUpti_PCSamplingGetNumStallReasonsParams * params),
           { return answer(params->numStallReasons, 1); })
FAKE_CUPTI(cuptiPCSamplingGetStallReasons, (CUpti_PCSamplingGetStallReasonsParams * params), {
  std::strncpy(params->stallReasons[0], "smsp__pcsamp_warps_issue_stalled_wait", CUPTI_STALL_REASON_STRING_SIZE);
  return answer(params->stallReasonIndex, 0);
})
FAKE_CUPTI(cuptiPCSamplingSetConfigurationAttribute, (CUpti_PCSamplingConfigurationInfoParams*),
           { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiPCSamplingStart, (CUpti_PCSamplingStartParams*), {
  if (!gpu().are_counters_held_elsewhere) return answer(&gpu().pc_sampler.value().is_running, true);
  gpu().violations.emplace_back("the PC sampler was refused, which breaks the real CUPTI");
  return CUPTI_ERROR_HARDWARE_BUSY;
})
FAKE_CUPTI(cuptiPCSamplingStop, (CUpti_PCSamplingStopParams*),
           { return answer(&gpu().pc_sampler.value().is_running, false); })
FAKE_CUPTI(cuptiPCSamplingGetData, (CUpti_PCSamplingGetDataParams * params),
           { return read_pc_samples(*static_cast<CUpti_PCSamplingData*>(params->pcSamplingData)); })

// Every instruction metric has the same ID, and each kernel runs its first instruction once.
FAKE_CUPTI(cuptiSassMetricsGetProperties, (CUpti_SassMetrics_GetProperties_Params * params),
           { return answer(&params->metric.metricId, 1); })
FAKE_CUPTI(cuptiSassMetricsSetConfig, (CUpti_SassMetricsSetConfig_Params*), { return CUPTI_SUCCESS; })
FAKE_CUPTI(cuptiSassMetricsEnable, (CUpti_SassMetricsEnable_Params*), { return enable(gpu().counted_kernels, {}); })
FAKE_CUPTI(cuptiSassMetricsDisable, (CUpti_SassMetricsDisable_Params*), { return disable(gpu().counted_kernels); })
FAKE_CUPTI(cuptiSassMetricsGetDataProperties, (CUpti_SassMetricsGetDataProperties_Params * params), {
  params->numOfInstances = 1;
  return answer(&params->numOfPatchedInstructionRecords, gpu().counted_kernels.value().size());
})
FAKE_CUPTI(cuptiSassMetricsFlushData, (CUpti_SassMetricsFlushData_Params * params), {
  CUpti_SassMetrics_Data* record = params->pMetricsData;
  for (const Function* function : std::exchange(gpu().counted_kernels.value(), {})) {
    record->cubinCrc = kCubinChecksum;
    record->functionName = function->name.c_str();
    record->pInstanceValues[0] = {1, 1};
    ++record;
  }
  return CUPTI_SUCCESS;
})

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
