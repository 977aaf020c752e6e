#include <algorithm>
#include <utility>

#include "model/metrics.h"
#include "nvidia/cupti/cupti_library.h"
#include "nvidia/cupti/range_session.h"

namespace warpscope::nvidia {
namespace {

// For the calls that take only the context.
#define WARPSCOPE_CALL_ON(context, Name)                            \
  [&] {                                                             \
    auto params = WARPSCOPE_PARAMS(CUpti_Profiler_##Name##_Params); \
    params.ctx = (context);                                         \
    return call_deprecated("cuptiProfiler" #Name, params);          \
  }()

class DeprecatedSession final : public RangeSession {
 public:
  DeprecatedSession(CUcontext context, const RangeSetup& setup) : context_(context), setup_(setup) {
    if (!has_deprecated("cuptiProfilerBeginSession")) throw unsupported_cupti();
    if (setup.layout != nullptr) {
      blank_.resize(setup.layout->bytes(setup.capacity));
      setup.layout->clear(setup.capacity, blank_);
      return;
    }
    // Only the newer interface can lay out counter data from metric names, and the two cannot be on together.
    const std::unique_ptr<RangeSession> newer = open_range_session(context, setup);
    blank_.resize(newer->counter_data_bytes(setup.capacity));
    newer->clear(setup.capacity, blank_);
  }
  DeprecatedSession(const DeprecatedSession&) = delete;
  DeprecatedSession& operator=(const DeprecatedSession&) = delete;

  // A failure here has no remedy, and must not take the program down.
  ~DeprecatedSession() override {
    if (is_counting_) WARPSCOPE_CALL_ON(context_, DisableProfiling);
    if (started_) WARPSCOPE_CALL_ON(context_, EndPass);
    if (!begun_) return;
    WARPSCOPE_CALL_ON(context_, UnsetConfig);
    WARPSCOPE_CALL_ON(context_, EndSession);
  }

  [[nodiscard]] std::optional<std::size_t> capacity_for(std::size_t ranges) const override {
    return ranges <= setup_.capacity ? std::optional(setup_.capacity) : std::nullopt;
  }

  std::size_t counter_data_bytes(std::size_t /*capacity*/) override { return blank_.size(); }

  void clear(std::size_t /*capacity*/, Bytes& counter_data) override {
    std::ranges::copy(blank_, counter_data.begin());
    prepare_scratch(counter_data);
  }

  void set_config(std::size_t /*capacity*/, std::size_t pass, Bytes& counter_data) override {
    prepare_scratch(counter_data);
    if (begun_) {
      check(WARPSCOPE_CALL_ON(context_, UnsetConfig), "configure the profiler");
    } else {
      begin(counter_data);
    }
    auto params = WARPSCOPE_PARAMS(CUpti_Profiler_SetConfig_Params);
    params.ctx = context_;
    params.pConfig = setup_.config->image.data();
    params.configSize = setup_.config->image.size();
    params.numNestingLevels = 1;
    params.minNestingLevel = 1;
    params.targetNestingLevel = 1;
    params.passIndex = pass;
    check(call_deprecated("cuptiProfilerSetConfig", params), "configure the profiler");
  }

  void start() override {
    check(WARPSCOPE_CALL_ON(context_, BeginPass), "start a pass");
    started_ = true;
    set_counting(true);
  }

  void set_counting(bool is_counting) override {
    if (is_counting == is_counting_) return;
    check(is_counting ? WARPSCOPE_CALL_ON(context_, EnableProfiling) : WARPSCOPE_CALL_ON(context_, DisableProfiling),
          "switch counting");
    is_counting_ = is_counting;
  }

  bool stop() override {
    set_counting(false);
    auto params = WARPSCOPE_PARAMS(CUpti_Profiler_EndPass_Params);
    params.ctx = context_;
    started_ = false;
    check(call_deprecated("cuptiProfilerEndPass", params), "stop a pass");
    dropped_ += flush();  // The session's buffers hold one pass.
    return params.allPassesSubmitted != 0;
  }

  std::size_t decode() override { return std::exchange(dropped_, 0); }

 private:
  void prepare_scratch(Bytes& counter_data) {
    auto size = WARPSCOPE_PARAMS(CUpti_Profiler_CounterDataImage_CalculateScratchBufferSize_Params);
    size.counterDataImageSize = counter_data.size();
    size.pCounterDataImage = counter_data.data();
    check(call_deprecated("cuptiProfilerCounterDataImageCalculateScratchBufferSize", size), "size the counter data");
    scratch_.resize(size.counterDataScratchBufferSize);

    auto params = WARPSCOPE_PARAMS(CUpti_Profiler_CounterDataImage_InitializeScratchBuffer_Params);
    params.counterDataImageSize = counter_data.size();
    params.pCounterDataImage = counter_data.data();
    params.counterDataScratchBufferSize = scratch_.size();
    params.pCounterDataScratchBuffer = scratch_.data();
    check(call_deprecated("cuptiProfilerCounterDataImageInitializeScratchBuffer", params), "prepare the counter data");
  }

  void begin(Bytes& counter_data) {
    auto params = WARPSCOPE_PARAMS(CUpti_Profiler_BeginSession_Params);
    params.ctx = context_;
    params.counterDataImageSize = counter_data.size();
    params.pCounterDataImage = counter_data.data();
    params.counterDataScratchBufferSize = scratch_.size();
    params.pCounterDataScratchBuffer = scratch_.data();
    params.range = CUPTI_AutoRange;
    params.replayMode = CUPTI_ApplicationReplay;  // The only mode that heeds `passIndex`.
    params.maxRangesPerPass = setup_.capacity;
    params.maxLaunchesPerPass = setup_.capacity;
    check(call_deprecated("cuptiProfilerBeginSession", params), "enable the profiler");
    begun_ = true;
  }

  std::size_t flush() {
    auto params = WARPSCOPE_PARAMS(CUpti_Profiler_FlushCounterData_Params);
    params.ctx = context_;
    check(call_deprecated("cuptiProfilerFlushCounterData", params), "decode the counters");
    return params.numRangesDropped;
  }

  CUcontext context_;
  RangeSetup setup_;
  Bytes blank_;
  Bytes scratch_;  // CUPTI keeps a pointer to it.
  std::size_t dropped_ = 0;
  bool begun_ = false;
  bool started_ = false;
  bool is_counting_ = false;
};

#undef WARPSCOPE_CALL_ON

}  // namespace

std::unique_ptr<RangeSession> open_deprecated_session(CUcontext context, const RangeSetup& setup) {
  return std::make_unique<DeprecatedSession>(context, setup);
}

// It has no metrics of the whole device, such as NVLink's, and no chips after Blackwell.
bool deprecated_session_serves(const CounterConfig& config) {
  constexpr std::string_view kFamilies[] = {"TU", "GA", "AD", "GH", "GB"};
  return has_deprecated("cuptiProfilerBeginSession") && std::ranges::count(kFamilies, config.chip.substr(0, 2)) > 0 &&
         std::ranges::none_of(config.metrics, is_device_level);
}

}  // namespace warpscope::nvidia
