#include "nvidia/cupti/metric_anatomy.h"

#include <nvperf_cuda_host.h>
#include <nvperf_host.h>

namespace warpscope::nvidia {

MetricAnatomy::MetricAnatomy(const std::string& chip) {
  auto size = WARPSCOPE_PARAMS(NVPW_CUDA_MetricsEvaluator_CalculateScratchBufferSize_Params);
  size.pChipName = chip.c_str();
  if (!call_nvperf("NVPW_CUDA_MetricsEvaluator_CalculateScratchBufferSize", size)) return;
  scratch_.resize(size.scratchBufferSize);
  auto open = WARPSCOPE_PARAMS(NVPW_CUDA_MetricsEvaluator_Initialize_Params);
  open.pScratchBuffer = scratch_.data();
  open.scratchBufferSize = scratch_.size();
  open.pChipName = chip.c_str();
  if (call_nvperf("NVPW_CUDA_MetricsEvaluator_Initialize", open)) evaluator_ = open.pMetricsEvaluator;
}

MetricAnatomy::~MetricAnatomy() {
  auto close = WARPSCOPE_PARAMS(NVPW_MetricsEvaluator_Destroy_Params);
  close.pMetricsEvaluator = evaluator_;
  if (evaluator_ != nullptr) call_nvperf("NVPW_MetricsEvaluator_Destroy", close);
}

std::set<std::string> MetricAnatomy::counters_of(const std::string& throughput) const {
  auto names = WARPSCOPE_PARAMS(NVPW_MetricsEvaluator_GetMetricNames_Params);
  names.pMetricsEvaluator = evaluator_;
  names.metricType = NVPW_METRIC_TYPE_COUNTER;
  auto root = WARPSCOPE_PARAMS(NVPW_MetricsEvaluator_GetMetricTypeAndIndex_Params);
  root.pMetricsEvaluator = evaluator_;
  root.pMetricName = throughput.c_str();
  if (evaluator_ == nullptr || !call_nvperf("NVPW_MetricsEvaluator_GetMetricNames", names) ||
      !call_nvperf("NVPW_MetricsEvaluator_GetMetricTypeAndIndex", root)) {
    return {};
  }

  std::set<std::string> counters;
  for (std::vector<std::size_t> pending = {root.metricIndex}; !pending.empty();) {
    auto parts = WARPSCOPE_PARAMS(NVPW_MetricsEvaluator_GetThroughputMetricProperties_Params);
    parts.pMetricsEvaluator = evaluator_;
    parts.throughputMetricIndex = pending.back();
    pending.pop_back();
    if (!call_nvperf("NVPW_MetricsEvaluator_GetThroughputMetricProperties", parts)) return {};
    for (const std::size_t index : std::span(parts.pCounterIndices, parts.numCounters)) {
      counters.emplace(names.pMetricNames + names.pMetricNameBeginIndices[index]);
    }
    pending.insert(pending.end(), parts.pSubThroughputIndices, parts.pSubThroughputIndices + parts.numSubThroughputs);
  }
  return counters;
}

std::set<std::string> MetricAnatomy::raw_counters_of(std::span<const std::string> metrics) const {
  if (evaluator_ == nullptr || metrics.empty()) return {};
  std::vector<NVPW_MetricEvalRequest> requests;
  for (const std::string& metric : metrics) {
    auto convert = WARPSCOPE_PARAMS(NVPW_MetricsEvaluator_ConvertMetricNameToMetricEvalRequest_Params);
    convert.pMetricsEvaluator = evaluator_;
    convert.pMetricName = metric.c_str();
    convert.pMetricEvalRequest = &requests.emplace_back();
    convert.metricEvalRequestStructSize = NVPW_MetricEvalRequest_STRUCT_SIZE;
    if (!call_nvperf("NVPW_MetricsEvaluator_ConvertMetricNameToMetricEvalRequest", convert)) return {};
  }

  auto params = WARPSCOPE_PARAMS(NVPW_MetricsEvaluator_GetMetricRawDependencies_Params);
  params.pMetricsEvaluator = evaluator_;
  params.pMetricEvalRequests = requests.data();
  params.numMetricEvalRequests = requests.size();
  params.metricEvalRequestStructSize = NVPW_MetricEvalRequest_STRUCT_SIZE;
  params.metricEvalRequestStrideSize = sizeof(NVPW_MetricEvalRequest);
  if (!call_nvperf("NVPW_MetricsEvaluator_GetMetricRawDependencies", params)) return {};  // Only counts them.
  std::vector<const char*> names(params.numRawDependencies + params.numOptionalRawDependencies);
  params.ppRawDependencies = names.data();
  params.ppOptionalRawDependencies = names.data() + params.numRawDependencies;
  if (!call_nvperf("NVPW_MetricsEvaluator_GetMetricRawDependencies", params)) return {};
  return {names.begin(), names.end()};
}

}  // namespace warpscope::nvidia
