#include "nvidia/cupti/pm_sampler.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpscope::nvidia {
void CuptiPmSampler::Disable::operator()(CUpti_PmSampling_Object* object) const noexcept {
  auto params = WARPSCOPE_PARAMS(CUpti_PmSampling_Disable_Params);
  params.pPmSamplingObject = object;
  cupti().cuptiPmSamplingDisable(&params);
}

CuptiPmSampler::CuptiPmSampler(const DeviceInfo& device, CounterConfig config)
    : ordinal_(device.ordinal), config_(std::move(config)), catalog_(config_.chip, MetricSource::kTimer) {
  if (config_.chip.starts_with("TU") || config_.chip == "GA100") {
    cycles_per_ns_ = static_cast<double>(device.attribute("clock_rate")) / 1e6;
  }
}

// CUPTI 13.0 accepts a second configuration after Enable, but goes on with the first one's interval.
void CuptiPmSampler::set_up(std::uint64_t interval_ns, std::uint64_t buffer_bytes) {
  object_.reset();
  auto enable = WARPSCOPE_PARAMS(CUpti_PmSampling_Enable_Params);
  enable.deviceIndex = ordinal_;
  check(cupti().cuptiPmSamplingEnable(&enable), "enable PM sampling");
  object_.reset(enable.pPmSamplingObject);

  auto params = WARPSCOPE_PARAMS(CUpti_PmSampling_SetConfig_Params);
  params.pPmSamplingObject = object_.get();
  params.configSize = config_.image.size();
  params.pConfig = config_.image.data();
  params.hardwareBufferSize = buffer_bytes;
  params.samplingInterval = static_cast<std::uint64_t>(static_cast<double>(interval_ns) * cycles_per_ns_.value_or(1));
  params.triggerMode = cycles_per_ns_ ? CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_SYSCLK_INTERVAL
                                      : CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_TIME_INTERVAL;
  check(cupti().cuptiPmSamplingSetConfig(&params), "configure PM sampling");
  interval_ns_ = interval_ns;
  room_in_samples_ = 0;
}

std::uint64_t CuptiPmSampler::backlog() const {
  const Duration waited = std::max<Duration>(stopped_at_.value_or(Clock::now()) - waiting_since_, {});
  return static_cast<std::uint64_t>(waited.count()) / interval_ns_;
}

void CuptiPmSampler::size_counter_data(std::uint64_t samples) {
  std::vector<const char*> names = config_.names();
  auto size = WARPSCOPE_PARAMS(CUpti_PmSampling_GetCounterDataSize_Params);
  size.pPmSamplingObject = object_.get();
  size.pMetricNames = names.data();
  size.numMetrics = names.size();
  size.maxSamples = static_cast<std::uint32_t>(samples);
  check(cupti().cuptiPmSamplingGetCounterDataSize(&size), "size the PM samples");
  // The first decoding of a run needs far more room than later ones.
  if (size.counterDataSize < counter_data_.capacity() / 4) counter_data_ = Bytes();
  counter_data_.resize(size.counterDataSize);
  room_in_samples_ = samples;
}

void CuptiPmSampler::prepare_counter_data(std::uint64_t samples) {
  // Asking for the size takes 50 ms, and holds up the program's launches. So a running sampler keeps its room.
  if (samples > room_in_samples_ || samples < room_in_samples_ / 4)
    size_counter_data(stopped_at_ ? samples : std::bit_ceil(samples));
  auto clear = WARPSCOPE_PARAMS(CUpti_PmSampling_CounterDataImage_Initialize_Params);
  clear.pPmSamplingObject = object_.get();
  clear.counterDataSize = counter_data_.size();
  clear.pCounterData = counter_data_.data();
  check(cupti().cuptiPmSamplingCounterDataImageInitialize(&clear), "prepare for PM samples");
}

void CuptiPmSampler::start() {
  auto params = WARPSCOPE_PARAMS(CUpti_PmSampling_Start_Params);
  params.pPmSamplingObject = object_.get();
  check(cupti().cuptiPmSamplingStart(&params), "start PM sampling");
  waiting_since_ = Clock::now();
  stopped_at_.reset();
  next_is_first_ = true;
}

void CuptiPmSampler::stop() {
  auto params = WARPSCOPE_PARAMS(CUpti_PmSampling_Stop_Params);
  params.pPmSamplingObject = object_.get();
  check(cupti().cuptiPmSamplingStop(&params), "stop PM sampling");
  stopped_at_ = Clock::now();
}

bool CuptiPmSampler::decode() {
  // CUPTI throws away whatever does not fit, and a running sampler adds more while room is being made.
  constexpr std::uint64_t kSpare = 256;
  prepare_counter_data(std::min((stopped_at_ ? 1 : 2) * backlog() + kSpare, kMostSamples));
  waiting_since_ = Clock::now();

  auto decode = WARPSCOPE_PARAMS(CUpti_PmSampling_DecodeData_Params);
  decode.pPmSamplingObject = object_.get();
  decode.pCounterDataImage = counter_data_.data();
  decode.counterDataImageSize = counter_data_.size();
  const CUptiResult result = cupti().cuptiPmSamplingDecodeData(&decode);
  const bool overflowed = decode.overflow != 0 || result == CUPTI_ERROR_OUT_OF_MEMORY;
  if (!overflowed) check(result, "decode PM samples");
  read_times();
  return !overflowed && decode.decodeStopReason != CUPTI_PM_SAMPLING_DECODE_STOP_REASON_COUNTER_DATA_FULL;
}

void CuptiPmSampler::read_times() {
  auto info = WARPSCOPE_PARAMS(CUpti_PmSampling_GetCounterDataInfo_Params);
  info.pCounterDataImage = counter_data_.data();
  info.counterDataImageSize = counter_data_.size();
  check(cupti().cuptiPmSamplingGetCounterDataInfo(&info), "count PM samples");
  decoded_.clear();
  for (std::size_t index = 0; index < info.numCompletedSamples; ++index) {
    auto times = WARPSCOPE_PARAMS(CUpti_PmSampling_CounterData_GetSampleInfo_Params);
    times.pPmSamplingObject = object_.get();
    times.pCounterDataImage = counter_data_.data();
    times.counterDataImageSize = counter_data_.size();
    times.sampleIndex = index;
    check(cupti().cuptiPmSamplingCounterDataGetSampleInfo(&times), "read a PM sample's times");
    // The first sample after `start` has no true beginning, so it is made empty.
    const bool is_first = std::exchange(next_is_first_, false);
    decoded_.push_back({is_first ? times.endTimestamp : times.startTimestamp, times.endTimestamp, {}});
  }
}

std::vector<PmSample> CuptiPmSampler::evaluate(const std::function<bool(const PmSample&)>& wanted) const {
  std::vector<PmSample> samples;
  for (std::size_t index = 0; index < decoded_.size(); ++index) {
    const PmSample& times = decoded_[index];
    if (times.end_ns <= times.start_ns || !wanted(times)) continue;
    samples.push_back({times.start_ns, times.end_ns, catalog_.evaluate(config_, counter_data_, index)});
  }
  return samples;
}

}  // namespace warpscope::nvidia
