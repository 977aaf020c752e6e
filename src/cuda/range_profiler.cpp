#include "cuda/range_profiler.h"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

namespace warpscope::cuda {
namespace {

// Once any activity kind has been enabled, CUPTI 13.2 sees no kernel as a range until cuptiFinalize, which would end
// our callbacks. 13.1 has not been tried.
constexpr std::uint32_t kFirstVersionDeafAfterTracing = 130100;

class DeafAfterTracing final : public Error {
 public:
  DeafAfterTracing()
      : Error("CUPTI " + describe_cupti_version(cupti().version) +
              " is not supported for counters of single kernels: it gives none. Set WARPSCOPE_CUPTI to the "
              "libcupti.so.13 of CUDA 13.0") {}
  [[nodiscard]] bool is_permanent() const override { return true; }
};

}  // namespace

RangeProfiler::RangeProfiler(CUcontext context) : context_(context) {}

RangeProfiler::~RangeProfiler() { disable(); }

void RangeProfiler::enable() {
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Enable_Params);
  params.ctx = context_;
  check(cupti().cuptiRangeProfilerEnable(&params), "enable the range profiler");
  object_ = params.pRangeProfilerObject;
}

void RangeProfiler::disable() noexcept {
  if (object_ == nullptr) return;
  // A failure here has no remedy, and must not take the program down.
  if (started_) {
    auto stop = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Stop_Params);
    stop.pRangeProfilerObject = object_;
    cupti().cuptiRangeProfilerStop(&stop);
  }
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Disable_Params);
  params.pRangeProfilerObject = std::exchange(object_, nullptr);
  cupti().cuptiRangeProfilerDisable(&params);
  started_ = false;
}

// CUPTI 13.0 sizes its buffers at the first pass after Enable. Ranges past that size vanish, and are not counted as
// dropped.
void RangeProfiler::adopt(const Setup& setup) {
  if (object_ == nullptr || setup.config != room_.config || setup.style != room_.style ||
      setup.capacity > room_.capacity) {
    disable();
    enable();
    room_ = setup;
  }
  setup_ = setup;
}

// CUPTI 13.0 crashes in CounterDataImageInitialize unless this has been called since Enable.
std::size_t RangeProfiler::counter_data_bytes() {
  std::vector<const char*> names = setup_.config->names();
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params);
  params.pRangeProfilerObject = object_;
  params.pMetricNames = names.data();
  params.numMetrics = names.size();
  params.maxNumOfRanges = setup_.capacity;
  params.maxNumRangeTreeNodes = static_cast<std::uint32_t>(setup_.capacity);
  check(cupti().cuptiRangeProfilerGetCounterDataSize(&params), "size the counter data");
  return params.counterDataSize;
}

void RangeProfiler::set_config(std::size_t pass) {
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_SetConfig_Params);
  params.pRangeProfilerObject = object_;
  params.configSize = setup_.config->image.size();
  params.pConfig = setup_.config->image.data();
  params.counterDataImageSize = counter_data_.size();
  params.pCounterDataImage = counter_data_.data();
  params.range = setup_.style == Style::kOneRange ? CUPTI_UserRange : CUPTI_AutoRange;
  params.replayMode = setup_.style == Style::kEachKernelByCupti ? CUPTI_KernelReplay : CUPTI_UserReplay;
  params.maxRangesPerPass = setup_.capacity;
  params.numNestingLevels = 1;
  params.minNestingLevel = 1;
  params.targetNestingLevel = 1;
  params.passIndex = pass;
  check(cupti().cuptiRangeProfilerSetConfig(&params), "configure the range profiler");
}

void RangeProfiler::configure(const CounterConfig& config, Style style, std::size_t capacity) {
  // Setting a configuration costs the next pass up to 2 ms for each range of capacity, so one that fits is kept.
  const bool reusable = finished_all_passes_ && style == Style::kEachKernel && setup_.config == &config &&
                        setup_.style == style && setup_.capacity >= capacity && setup_.capacity <= 4 * capacity + 16;
  if (!reusable) {
    constexpr std::size_t kCapacityStep = 16;
    adopt({&config, style,
           style == Style::kEachKernel && object_ != nullptr ? round_up(capacity, kCapacityStep) : capacity});
    counter_data_.resize(counter_data_bytes());
  }
  finished_all_passes_ = false;
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params);
  params.pRangeProfilerObject = object_;
  params.counterDataSize = counter_data_.size();
  params.pCounterData = counter_data_.data();
  check(cupti().cuptiRangeProfilerCounterDataImageInitialize(&params), "prepare the counter data");
  if (!reusable) set_config(0);
}

void RangeProfiler::resume(const CounterConfig& config, Style style, std::size_t capacity, std::size_t pass,
                           Bytes counter_data) {
  adopt({&config, style, capacity});
  finished_all_passes_ = false;
  if (counter_data.size() != counter_data_bytes()) throw Error("the earlier passes were made on another kind of GPU");
  counter_data_ = std::move(counter_data);
  set_config(pass);
}

void RangeProfiler::start() {
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Start_Params);
  params.pRangeProfilerObject = object_;
  check(cupti().cuptiRangeProfilerStart(&params), "start a pass");
  started_ = true;
  if (setup_.style != Style::kOneRange) return;
  auto push = WARPSCOPE_PARAMS(CUpti_RangeProfiler_PushRange_Params);
  push.pRangeProfilerObject = object_;
  push.pRangeName = "range";
  check(cupti().cuptiRangeProfilerPushRange(&push), "open a range");
}

bool RangeProfiler::stop() {
  if (setup_.style == Style::kOneRange) {
    auto pop = WARPSCOPE_PARAMS(CUpti_RangeProfiler_PopRange_Params);
    pop.pRangeProfilerObject = object_;
    check(cupti().cuptiRangeProfilerPopRange(&pop), "close a range");
  }
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Stop_Params);
  params.pRangeProfilerObject = object_;
  started_ = false;
  check(cupti().cuptiRangeProfilerStop(&params), "stop a pass");
  finished_all_passes_ = params.isAllPassSubmitted != 0;
  return finished_all_passes_;
}

const Bytes& RangeProfiler::decode(std::size_t ranges) {
  auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_DecodeData_Params);
  params.pRangeProfilerObject = object_;
  check(cupti().cuptiRangeProfilerDecodeData(&params), "decode the counters");
  auto info = WARPSCOPE_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params);
  info.pCounterDataImage = counter_data_.data();
  info.counterDataImageSize = counter_data_.size();
  check(cupti().cuptiRangeProfilerGetCounterDataInfo(&info), "count the ranges");
  if (info.numTotalRanges == 0 && cupti().version >= kFirstVersionDeafAfterTracing) throw DeafAfterTracing();
  if (params.numOfRangeDropped != 0 || info.numTotalRanges != ranges) {
    throw Error("CUPTI " + describe_cupti_version(cupti().version) + " gave " + std::to_string(info.numTotalRanges) +
                " results for " + std::to_string(ranges) + " launches and dropped " +
                std::to_string(params.numOfRangeDropped) + ", so they cannot be told apart");
  }
  return counter_data_;
}

std::vector<std::vector<double>> evaluate_ranges(const CounterConfig& config, const Bytes& counter_data,
                                                 std::span<const std::size_t> ranges) {
  constexpr std::size_t kRangesPerThread = 16;
  const std::size_t threads = std::clamp<std::size_t>(
      ranges.size() / kRangesPerThread, 1, std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, 8));
  std::vector<MetricCatalog> catalogs;
  for (std::size_t thread = 0; thread < threads; ++thread) catalogs.emplace_back(config.chip, config.source);

  std::vector<std::vector<double>> values(ranges.size());
  const auto evaluate_share = [&](std::size_t thread) {
    for (std::size_t at = thread; at < ranges.size(); at += threads) {
      values[at] = catalogs[thread].evaluate(config, counter_data, ranges[at]);
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < threads; ++thread) {
    helpers.push_back(std::async(std::launch::async, evaluate_share, thread));
  }
  evaluate_share(0);
  for (std::future<void>& helper : helpers) helper.get();
  return values;
}

}  // namespace warpscope::cuda
