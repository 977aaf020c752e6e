#include "nvidia/cupti/pc_sampler.h"

#include <array>
#include <utility>

namespace warpscope::nvidia {
namespace {

constexpr std::size_t kRecordsPerRead = 8192;
constexpr std::size_t kScratchBytes = 16 * kMiB;

template <class Params>
Params params_for(CUcontext context) {
  auto params = with_size<Params>(sizeof(Params));
  params.ctx = context;
  return params;
}

CUpti_PCSamplingConfigurationInfo attribute(CUpti_PCSamplingConfigurationAttributeType type) {
  CUpti_PCSamplingConfigurationInfo info{};
  info.attributeType = type;
  return info;
}

CUpti_PCSamplingConfigurationInfo period_attribute(std::uint32_t exponent) {
  auto period = attribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD);
  period.attributeData.samplingPeriodData.samplingPeriod = exponent;
  return period;
}

}  // namespace

void CuptiPcSampler::Disable::operator()(CUcontext context) const noexcept {
  auto params = params_for<CUpti_PCSamplingDisableParams>(context);
  cupti().cuptiPCSamplingDisable(&params);
}

CuptiPcSampler::CuptiPcSampler(CUcontext context, std::uint32_t device, const Settings& settings)
    : period_exponent_(settings.period_exponent) {
  // If CUPTI is refused the counters as it starts the sampler, it stops calling back (13.0) or crashes the program
  // (13.2), and no call undoes that. A check just before that start finds a replay's own counters busy.
  require_free_counters(device);
  auto enable = params_for<CUpti_PCSamplingEnableParams>(context);
  check(cupti().cuptiPCSamplingEnable(&enable), "enable PC sampling");
  context_.reset(context);
  read_stall_reasons();

  records_.resize(kRecordsPerRead);
  stalls_.resize(kRecordsPerRead * reason_indices_.size());
  for (std::size_t index = 0; index < records_.size(); ++index) {
    records_[index].size = sizeof(CUpti_PCSamplingPCData);
    records_[index].stallReason = &stalls_[index * reason_indices_.size()];
  }
  data_.size = sizeof data_;
  data_.collectNumPcs = records_.size();
  data_.pPcData = records_.data();

  auto reasons = attribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_STALL_REASON);
  reasons.attributeData.stallReasonData = {reason_indices_.size(), reason_indices_.data()};
  auto mode = attribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_COLLECTION_MODE);
  mode.attributeData.collectionModeData.collectionMode = CUPTI_PC_SAMPLING_COLLECTION_MODE_CONTINUOUS;
  auto buffer = attribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER);
  buffer.attributeData.samplingDataBufferData.samplingDataBuffer = &data_;
  auto control = attribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_ENABLE_START_STOP_CONTROL);
  control.attributeData.enableStartStopControlData.enableStartStopControl = 1;
  auto scratch = attribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SCRATCH_BUFFER_SIZE);
  scratch.attributeData.scratchBufferSizeData.scratchBufferSize = kScratchBytes;
  auto hardware = attribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_HARDWARE_BUFFER_SIZE);
  hardware.attributeData.hardwareBufferSizeData.hardwareBufferSize = settings.buffer_bytes;
  set({period_attribute(period_exponent_), reasons, mode, buffer, control, scratch, hardware});
}

void CuptiPcSampler::read_stall_reasons() {
  std::size_t count = 0;
  auto counting = params_for<CUpti_PCSamplingGetNumStallReasonsParams>(context_.get());
  counting.numStallReasons = &count;
  check(cupti().cuptiPCSamplingGetNumStallReasons(&counting), "count the stall reasons");
  if (count == 0) throw Error("CUPTI knows no stall reasons for this GPU. Set WARPSCOPE_CUPTI to a newer one");

  reason_indices_.resize(count);
  std::vector<std::array<char, CUPTI_STALL_REASON_STRING_SIZE>> names(count);
  std::vector<char*> pointers;
  pointers.reserve(count);
  for (auto& name : names) pointers.push_back(name.data());
  auto listing = params_for<CUpti_PCSamplingGetStallReasonsParams>(context_.get());
  listing.numStallReasons = count;
  listing.stallReasonIndex = reason_indices_.data();
  listing.stallReasons = pointers.data();
  check(cupti().cuptiPCSamplingGetStallReasons(&listing), "list the stall reasons");

  // Each reason has a "_not_issued" twin that counts some of the same samples, and two entries are totals.
  constexpr std::string_view kPrefix = "smsp__pcsamp_warps_issue_stalled_";
  for (std::size_t index = 0; index < count; ++index) {
    const std::string_view name = names[index].data();
    if (name.starts_with(kPrefix) && !name.ends_with("_not_issued")) {
      stall_names_[reason_indices_[index]] = name.substr(kPrefix.size());
    }
  }
}

void CuptiPcSampler::set(std::vector<CUpti_PCSamplingConfigurationInfo> attributes) {
  auto params = params_for<CUpti_PCSamplingConfigurationInfoParams>(context_.get());
  params.numAttributes = attributes.size();
  params.pPCSamplingConfigurationInfo = attributes.data();
  check(cupti().cuptiPCSamplingSetConfigurationAttribute(&params), "configure PC sampling");
  for (const auto& each : attributes) check(each.attributeStatus, "configure PC sampling");
}

void CuptiPcSampler::set_period(std::uint32_t exponent) {
  if (std::exchange(period_exponent_, exponent) != exponent) set({period_attribute(exponent)});
}

void CuptiPcSampler::start() {
  auto params = params_for<CUpti_PCSamplingStartParams>(context_.get());
  check(cupti().cuptiPCSamplingStart(&params), "start PC sampling");
}

void CuptiPcSampler::stop() {
  auto params = params_for<CUpti_PCSamplingStopParams>(context_.get());
  check(cupti().cuptiPCSamplingStop(&params), "stop PC sampling");
}

void CuptiPcSampler::consume_buffer(const Consumer& consume, Totals& totals) {
  totals.samples += data_.totalSamples;
  totals.dropped += data_.droppedSamples;
  totals.overflowed = totals.overflowed || data_.hardwareBufferFull != 0;
  const std::size_t filled = data_.totalNumPcs;
  data_.totalSamples = data_.droppedSamples = data_.totalNumPcs = data_.hardwareBufferFull = 0;
  for (const CUpti_PCSamplingPCData& record : std::span(records_).first(filled)) {
    // The name stays CUPTI's to share between records, now and in later sessions, so it is never freed.
    const CodeAddress address{record.functionName != nullptr ? record.functionName : "",
                              static_cast<std::uint32_t>(record.pcOffset)};
    for (const CUpti_PCSamplingStallReason& stall : std::span(record.stallReason, record.stallReasonCount)) {
      const auto name = stall_names_.find(stall.pcSamplingStallReasonIndex);
      if (name != stall_names_.end() && stall.samples > 0)
        consume(record.cubinCrc, address, name->second, stall.samples);
    }
  }
}

PcSampler::Totals CuptiPcSampler::drain(const Consumer& consume) {
  Totals totals;
  consume_buffer(consume, totals);
  do {
    auto params = params_for<CUpti_PCSamplingGetDataParams>(context_.get());
    params.pcSamplingData = &data_;
    check(cupti().cuptiPCSamplingGetData(&params), "read PC samples");
    if (data_.totalNumPcs == 0) data_.remainingNumPcs = 0;
    consume_buffer(consume, totals);
  } while (data_.remainingNumPcs > 0);
  return totals;
}

}  // namespace warpscope::nvidia
