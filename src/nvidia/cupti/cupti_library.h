#pragma once

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>
#include <cupti_pcsampling.h>
#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>
#include <cupti_version.h>
#include <dlfcn.h>

#include <filesystem>

#include "model/reasons.h"
#include "nvidia/driver/driver.h"

// clang-format off
#define WARPSCOPE_CUPTI_FUNCTIONS(X) \
  X(cuptiActivityDisable) X(cuptiActivityEnable) X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord) \
  X(cuptiActivityGetNumDroppedRecords) X(cuptiActivityRegisterCallbacks) X(cuptiDeviceGetChipName) \
  X(cuptiEnableCallback) X(cuptiGetCallbackName) X(cuptiGetContextId) X(cuptiGetCubinCrc) \
  X(cuptiGetGraphNodeId) X(cuptiGetLastError) X(cuptiGetResultString) X(cuptiGetStreamIdEx) X(cuptiGetTimestamp) \
  X(cuptiGetVersion) X(cuptiPCSamplingDisable) X(cuptiPCSamplingEnable) X(cuptiPCSamplingGetData) \
  X(cuptiPCSamplingGetNumStallReasons) X(cuptiPCSamplingGetStallReasons) X(cuptiPCSamplingSetConfigurationAttribute) \
  X(cuptiPCSamplingStart) X(cuptiPCSamplingStop) X(cuptiPmSamplingCounterDataGetSampleInfo) \
  X(cuptiPmSamplingCounterDataImageInitialize) X(cuptiPmSamplingDecodeData) X(cuptiPmSamplingDisable) \
  X(cuptiPmSamplingEnable) X(cuptiPmSamplingGetCounterDataInfo) X(cuptiPmSamplingGetCounterDataSize) \
  X(cuptiPmSamplingSetConfig) X(cuptiPmSamplingStart) X(cuptiPmSamplingStop) X(cuptiProfilerHostConfigAddMetrics) \
  X(cuptiProfilerHostDeinitialize) X(cuptiProfilerHostEvaluateToGpuValues) X(cuptiProfilerHostGetBaseMetrics) \
  X(cuptiProfilerHostGetConfigImage) X(cuptiProfilerHostGetConfigImageSize) X(cuptiProfilerHostGetMetricProperties) \
  X(cuptiProfilerHostGetNumOfPasses) X(cuptiProfilerHostGetSubMetrics) X(cuptiProfilerHostGetSupportedChips) \
  X(cuptiProfilerHostInitialize) X(cuptiProfilerInitialize) X(cuptiRangeProfilerCounterDataImageInitialize) \
  X(cuptiRangeProfilerDecodeData) X(cuptiRangeProfilerDisable) X(cuptiRangeProfilerEnable) \
  X(cuptiRangeProfilerGetCounterDataInfo) X(cuptiRangeProfilerGetCounterDataSize) X(cuptiRangeProfilerPopRange) \
  X(cuptiRangeProfilerPushRange) X(cuptiRangeProfilerSetConfig) X(cuptiRangeProfilerStart) X(cuptiRangeProfilerStop) \
  X(cuptiSassMetricsDisable) X(cuptiSassMetricsEnable) X(cuptiSassMetricsFlushData) \
  X(cuptiSassMetricsGetDataProperties) X(cuptiSassMetricsGetProperties) X(cuptiSassMetricsSetConfig) \
  X(cuptiPmSamplingGetCounterAvailability) X(cuptiSubscribe) X(cuptiUnsubscribe)
// clang-format on

// A zeroed parameter struct that states its size, as CUPTI requires.
#define WARPSCOPE_PARAMS(Type) ::warpscope::nvidia::with_size<Type>(Type##_STRUCT_SIZE)

namespace warpscope::nvidia {

struct Cupti {
  WARPSCOPE_CUPTI_FUNCTIONS(WARPSCOPE_DECLARE_FUNCTION)

  WARPSCOPE_DECLARE_FUNCTION(cuptiSubscribe_v2)  // Null in CUPTI 12.
  std::filesystem::path path;
  std::uint32_t version = 0;  // 130001 is 13.0.1, and 120800 is 12.8.
  void* library = nullptr;
  void* nvperf = nullptr;  // The library that CUPTI evaluates metrics with.
};

// Loads CUPTI at first use, preferring the copy that the program has loaded. Throws Error if there is none, or if its
// version is not supported.
const Cupti& cupti();

// The copy to load unless the program has loaded one. Set it before `cupti` is called.
std::filesystem::path& preferred_cupti();

std::string describe_cupti_version(std::uint32_t version);

// Deprecated functions are looked up at each use, so that a CUPTI that has dropped them still serves for all else.
inline bool has_deprecated(const char* function) { return dlsym(cupti().library, function) != nullptr; }

template <class Params>
CUptiResult call_deprecated(const char* function, Params& params) {
  void* address = dlsym(cupti().library, function);
  return address != nullptr ? reinterpret_cast<CUptiResult (*)(Params*)>(address)(&params) : CUPTI_ERROR_NOT_SUPPORTED;
}

template <class Params>
Params with_size(std::size_t size) {
  Params params{};
  if constexpr (requires { params.structSize; }) {
    params.structSize = size;
  } else {
    params.size = size;
  }
  return params;
}

// Throws MeasurementError if something else has this GPU's counters.
void require_free_counters(std::uint32_t device);

// For a CUPTI that loads, but that gives no counters of single kernels.
MeasurementError unsupported_cupti();

// Throws MeasurementError: what to do if the failure is about the machine, or else "cannot <action>: <the error>".
void check(CUptiResult result, std::string_view action);

// Also initialises CUPTI's profiler, which takes 150 ms the first time.
std::string chip_of(std::uint32_t device);

}  // namespace warpscope::nvidia
