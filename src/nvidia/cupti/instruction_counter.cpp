#include "nvidia/cupti/instruction_counter.h"

#include <set>
#include <span>

#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {
namespace {

constexpr std::pair<const char*, std::uint64_t InstructionCounts::*> kMetrics[] = {
    {"smsp__sass_inst_executed", &InstructionCounts::executed},
    {"smsp__sass_thread_inst_executed", &InstructionCounts::active_threads},
    {"smsp__sass_thread_inst_executed_pred_on", &InstructionCounts::enabled_threads},
    {"smsp__sass_sectors_mem_global", &InstructionCounts::global_sectors},
    {"smsp__sass_sectors_mem_global_ideal", &InstructionCounts::ideal_global_sectors},
    {"smsp__sass_sectors_mem_local", &InstructionCounts::local_sectors},
    {"smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared", &InstructionCounts::shared_wavefronts},
    {"smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal", &InstructionCounts::ideal_shared_wavefronts},
};

}  // namespace

CuptiInstructionCounter::CuptiInstructionCounter(CUcontext context, std::uint32_t device, const std::string& chip)
    : context_(context) {
  std::vector<CUpti_SassMetrics_Config> wanted;
  for (const auto& [name, field] : kMetrics) {
    auto params = WARPSCOPE_PARAMS(CUpti_SassMetrics_GetProperties_Params);
    params.pChipName = chip.c_str();
    params.pMetricName = name;
    check(cupti().cuptiSassMetricsGetProperties(&params), std::string("find the instruction metric ") + name);
    fields_[params.metric.metricId] = field;
    wanted.push_back({params.metric.metricId, CUPTI_SASS_METRICS_OUTPUT_GRANULARITY_GPU});
  }

  // CUPTI 13.0 runs out of memory on a second SetConfig, even after UnsetConfig. Never freed: this runs at exit too.
  static auto& configured = *new std::set<std::uint32_t>;
  if (!configured.contains(device)) {
    auto params = WARPSCOPE_PARAMS(CUpti_SassMetricsSetConfig_Params);
    params.numOfMetricConfig = wanted.size();
    params.pConfigs = wanted.data();
    params.deviceIndex = device;
    check(cupti().cuptiSassMetricsSetConfig(&params), "configure instruction counts");
    configured.insert(device);
  }
  auto enable = WARPSCOPE_PARAMS(CUpti_SassMetricsEnable_Params);
  enable.ctx = context;
  enable.enableLazyPatching = 1;
  check(cupti().cuptiSassMetricsEnable(&enable), "enable instruction counts");
}

CuptiInstructionCounter::~CuptiInstructionCounter() {
  auto params = WARPSCOPE_PARAMS(CUpti_SassMetricsDisable_Params);
  params.ctx = context_;
  cupti().cuptiSassMetricsDisable(&params);
}

std::map<std::uint32_t, CountsByInstruction> CuptiInstructionCounter::take_counts() {
  auto sizes = WARPSCOPE_PARAMS(CUpti_SassMetricsGetDataProperties_Params);
  sizes.ctx = context_;
  check(cupti().cuptiSassMetricsGetDataProperties(&sizes), "size the instruction counts");
  if (sizes.numOfPatchedInstructionRecords == 0 || sizes.numOfInstances == 0) return {};

  std::vector<CUpti_SassMetrics_Data> records(sizes.numOfPatchedInstructionRecords);
  std::vector<CUpti_SassMetrics_InstanceValue> values(records.size() * sizes.numOfInstances);
  for (std::size_t index = 0; index < records.size(); ++index) {
    records[index].structSize = sizeof(CUpti_SassMetrics_Data);
    records[index].pInstanceValues = &values[index * sizes.numOfInstances];
  }
  auto flush = WARPSCOPE_PARAMS(CUpti_SassMetricsFlushData_Params);
  flush.ctx = context_;
  flush.numOfPatchedInstructionRecords = records.size();
  flush.numOfInstances = sizes.numOfInstances;
  flush.pMetricsData = records.data();
  check(cupti().cuptiSassMetricsFlushData(&flush), "read the instruction counts");

  std::map<std::uint32_t, CountsByInstruction> counts;
  for (const CUpti_SassMetrics_Data& record : records) {
    InstructionCounts* entry = nullptr;
    for (const CUpti_SassMetrics_InstanceValue& value : std::span(record.pInstanceValues, sizes.numOfInstances)) {
      const auto field = fields_.find(value.metricId);
      if (value.value == 0 || field == fields_.end() || record.functionName == nullptr) continue;
      if (entry == nullptr) entry = &counts[record.cubinCrc][{record.functionName, record.pcOffset}];
      entry->*(field->second) += value.value;
    }
  }
  return counts;
}

}  // namespace warpscope::nvidia
