#include "nvidia/cupti/range_session.h"

#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {
namespace {

class RangeApiSession final : public RangeSession {
 public:
  RangeApiSession(CUcontext context, const RangeSetup& setup) : setup_(setup) {
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Enable_Params);
    params.ctx = context;
    check(cupti().cuptiRangeProfilerEnable(&params), "enable the range profiler");
    object_ = params.pRangeProfilerObject;
  }
  RangeApiSession(const RangeApiSession&) = delete;
  RangeApiSession& operator=(const RangeApiSession&) = delete;

  // A failure here has no remedy, and must not take the program down.
  ~RangeApiSession() override {
    if (started_) {
      auto stop = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Stop_Params);
      stop.pRangeProfilerObject = object_;
      cupti().cuptiRangeProfilerStop(&stop);
    }
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Disable_Params);
    params.pRangeProfilerObject = object_;
    cupti().cuptiRangeProfilerDisable(&params);
  }

  // CUPTI 13.0 sizes its buffers at the first pass after Enable. Ranges past that size vanish, and are not counted as
  // dropped.
  [[nodiscard]] std::optional<std::size_t> capacity_for(std::size_t ranges) const override {
    return ranges <= setup_.capacity ? std::optional(ranges) : std::nullopt;
  }

  // CUPTI 13.0 crashes in `clear` unless this has been called since Enable.
  std::size_t counter_data_bytes(std::size_t capacity) override {
    if (setup_.layout != nullptr) return setup_.layout->bytes(capacity);
    std::vector<const char*> names = setup_.config->names();
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params);
    params.pRangeProfilerObject = object_;
    params.pMetricNames = names.data();
    params.numMetrics = names.size();
    params.maxNumOfRanges = capacity;
    params.maxNumRangeTreeNodes = static_cast<std::uint32_t>(capacity);
    check(cupti().cuptiRangeProfilerGetCounterDataSize(&params), "size the counter data");
    return params.counterDataSize;
  }

  void clear(std::size_t capacity, Bytes& counter_data) override {
    if (setup_.layout != nullptr) {
      setup_.layout->clear(capacity, counter_data);
      return;
    }
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params);
    params.pRangeProfilerObject = object_;
    params.counterDataSize = counter_data.size();
    params.pCounterData = counter_data.data();
    check(cupti().cuptiRangeProfilerCounterDataImageInitialize(&params), "prepare the counter data");
  }

  void set_config(std::size_t capacity, std::size_t pass, Bytes& counter_data) override {
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_SetConfig_Params);
    params.pRangeProfilerObject = object_;
    params.configSize = setup_.config->image.size();
    params.pConfig = setup_.config->image.data();
    params.counterDataImageSize = counter_data.size();
    params.pCounterDataImage = counter_data.data();
    params.range = setup_.style == RangeStyle::kOneRange ? CUPTI_UserRange : CUPTI_AutoRange;
    params.replayMode = setup_.style == RangeStyle::kEachKernelByCupti ? CUPTI_KernelReplay : CUPTI_UserReplay;
    params.maxRangesPerPass = capacity;
    params.numNestingLevels = 1;
    params.minNestingLevel = 1;
    params.targetNestingLevel = 1;
    params.passIndex = pass;
    check(cupti().cuptiRangeProfilerSetConfig(&params), "configure the range profiler");
  }

  void start() override {
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Start_Params);
    params.pRangeProfilerObject = object_;
    check(cupti().cuptiRangeProfilerStart(&params), "start a pass");
    started_ = true;
    if (setup_.style != RangeStyle::kOneRange) return;
    auto push = WARPSCOPE_PARAMS(CUpti_RangeProfiler_PushRange_Params);
    push.pRangeProfilerObject = object_;
    push.pRangeName = "range";
    check(cupti().cuptiRangeProfilerPushRange(&push), "open a range");
  }

  void set_counting(bool /*is_counting*/) override { throw Error("the Range Profiling API cannot skip a kernel"); }

  bool stop() override {
    if (setup_.style == RangeStyle::kOneRange) {
      auto pop = WARPSCOPE_PARAMS(CUpti_RangeProfiler_PopRange_Params);
      pop.pRangeProfilerObject = object_;
      check(cupti().cuptiRangeProfilerPopRange(&pop), "close a range");
    }
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_Stop_Params);
    params.pRangeProfilerObject = object_;
    started_ = false;
    check(cupti().cuptiRangeProfilerStop(&params), "stop a pass");
    return params.isAllPassSubmitted != 0;
  }

  std::size_t decode() override {
    auto params = WARPSCOPE_PARAMS(CUpti_RangeProfiler_DecodeData_Params);
    params.pRangeProfilerObject = object_;
    check(cupti().cuptiRangeProfilerDecodeData(&params), "decode the counters");
    return params.numOfRangeDropped;
  }

 private:
  RangeSetup setup_;
  CUpti_RangeProfiler_Object* object_ = nullptr;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<RangeSession> open_range_session(CUcontext context, const RangeSetup& setup) {
  return std::make_unique<RangeApiSession>(context, setup);
}

}  // namespace warpscope::nvidia
