// The yardstick: CUPTI's own per-kernel replay, collecting the metrics of the basic set. Inject it with
// CUDA_INJECTION64_PATH. After cudaProfilerStart it measures every BASELINE_STRIDE-th launch, until it has
// BASELINE_LAUNCHES.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/metrics/sections.h"
#include "base/files.h"
#include "nvidia/cupti/cupti_library.h"
#include "nvidia/cupti/metric_selection.h"
#include "nvidia/cupti/range_profiler.h"

namespace warpscope {
namespace {

class Baseline {
 public:
  void on_call(CUpti_CallbackId id, const CUpti_CallbackData& call) {
    if (id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStart) started_ = true;
    if (!started_ || id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStart || launches_ == wanted_) return;
    const bool is_sampled = seen_ % stride_ == 0;
    if (call.callbackSite == CUPTI_API_EXIT) ++seen_;
    if (is_sampled && call.callbackSite == CUPTI_API_ENTER) before_launch(call.context);
    if (is_sampled && call.callbackSite == CUPTI_API_EXIT) after_launch();
  }

 private:
  // Only the launch calls are timed, which hold the replays. So its set-up is left out, and warpscope's is not.
  void before_launch(CUcontext context) {
    if (!profiler_) begin(context);
    profiler_->start();
    start_ = Clock::now();
  }

  void after_launch() {
    spent_ += Clock::now() - start_;
    profiler_->stop();
    if (++launches_ == wanted_) end();
  }

  void begin(CUcontext context) {
    std::vector<Section> sections = known_sections();
    std::erase_if(sections, [](const Section& each) { return std::ranges::count(each.sets, "basic") == 0; });
    const nvidia::MetricCatalog catalog(nvidia::chip_of(0));
    config_ = catalog.configure(select_metrics(catalog, request_for(sections, {})).metrics);
    profiler_ = std::make_unique<nvidia::CuptiRangeProfiler>(context);
    profiler_->configure({&config_, RangeStyle::kEachKernelByCupti, wanted_});
  }

  void end() {
    std::vector<std::size_t> ranges(wanted_);
    std::iota(ranges.begin(), ranges.end(), 0);
    const auto values = nvidia::evaluate_ranges(config_, profiler_->decode(wanted_), ranges);
    fmt::print("baseline: {} launches, {} passes, seconds {:.3f}\n", values.size(), config_.passes,
               std::chrono::duration<double>(spent_).count());
    profiler_.reset();
  }

  std::size_t wanted_ = std::stoul(environment("BASELINE_LAUNCHES"));
  std::size_t stride_ = std::stoul(environment("BASELINE_STRIDE"));
  std::size_t seen_ = 0;
  std::size_t launches_ = 0;
  Duration spent_{};
  bool started_ = false;
  CounterConfig config_;
  std::unique_ptr<nvidia::CuptiRangeProfiler> profiler_;
  Clock::time_point start_;
};

void on_callback(void* self, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId id, const void* data) {
  static_cast<Baseline*>(self)->on_call(id, *static_cast<const CUpti_CallbackData*>(data));
}

}  // namespace
}  // namespace warpscope

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks it up by name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using warpscope::nvidia::cupti;
  CUpti_SubscriberHandle subscriber = nullptr;
  warpscope::nvidia::check(cupti().cuptiSubscribe(&subscriber, warpscope::on_callback, new warpscope::Baseline),
                           "subscribe");
  for (const CUpti_CallbackId id :
       {CUPTI_DRIVER_TRACE_CBID_cuProfilerStart, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz}) {
    cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  return 1;
}
