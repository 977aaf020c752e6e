#include "nvidia/cupti/range_profiler.h"

#include <algorithm>
#include <future>
#include <thread>

#include "base/threads.h"
#include "nvidia/cupti/cupti_library.h"
#include "nvidia/cupti/metric_catalog.h"

namespace warpscope::nvidia {
namespace {

// In CUPTI 12 and from 13.2 on, the Range Profiling API sees no kernel of a traced context as a range.
bool range_api_sees_kernels() { return cupti().version >= 130000 && cupti().version < 130200; }

}  // namespace

bool CuptiRangeProfiler::session_serves(const RangeSetup& setup) const {
  return session_ && setup.config == setup_.config && setup.style == setup_.style && setup.layout == setup_.layout &&
         setup.skips_kernels == setup_.skips_kernels;
}

std::optional<std::size_t> CuptiRangeProfiler::capacity_in_session(const RangeSetup& setup) const {
  return session_serves(setup) ? session_->capacity_for(setup.capacity) : std::nullopt;
}

void CuptiRangeProfiler::open_session(const RangeSetup& setup) {
  session_.reset();
  const bool is_deaf = setup.style == RangeStyle::kEachKernel && !range_api_sees_kernels();
  session_ =
      is_deaf || setup.skips_kernels ? open_deprecated_session(context_, setup) : open_range_session(context_, setup);
  setup_ = setup;
}

void CuptiRangeProfiler::configure(RangeSetup setup) {
  // Setting a configuration costs the next pass up to 2 ms for each range of capacity, so one that fits is kept.
  constexpr std::size_t kCapacityStep = 16;
  constexpr std::size_t kMostOversize = 4;
  const bool reusable = finished_all_passes_ && setup.style == RangeStyle::kEachKernel && session_serves(setup) &&
                        setup_.capacity >= setup.capacity &&
                        setup_.capacity <= kMostOversize * setup.capacity + kCapacityStep;
  finished_all_passes_ = false;
  if (reusable) {
    session_->clear(setup_.capacity, counter_data_);
    return;
  }

  if (setup.style == RangeStyle::kEachKernel && session_) setup.capacity = round_up(setup.capacity, kCapacityStep);
  if (const std::optional<std::size_t> in_session = capacity_in_session(setup)) {
    setup_.capacity = *in_session;
  } else {
    open_session(setup);
  }
  counter_data_.resize(session_->counter_data_bytes(setup_.capacity));
  session_->clear(setup_.capacity, counter_data_);
  session_->set_config(setup_.capacity, 0, counter_data_);
}

void CuptiRangeProfiler::resume(const RangeSetup& setup, std::size_t pass, const Bytes& counter_data) {
  finished_all_passes_ = false;
  if (capacity_in_session(setup) != setup.capacity) open_session(setup);
  setup_.capacity = setup.capacity;
  if (counter_data.size() != session_->counter_data_bytes(setup.capacity)) {
    throw Error("the earlier passes were made on another kind of GPU");
  }
  counter_data_.resize(counter_data.size());
  std::ranges::copy(counter_data, counter_data_.begin());
  session_->set_config(setup.capacity, pass, counter_data_);
}

void CuptiRangeProfiler::start() { session_->start(); }

bool CuptiRangeProfiler::stop() { return finished_all_passes_ = session_->stop(); }

const Bytes& CuptiRangeProfiler::decode(std::size_t ranges) {
  const std::size_t dropped = session_->decode();
  auto info = WARPSCOPE_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params);
  info.pCounterDataImage = counter_data_.data();
  info.counterDataImageSize = counter_data_.size();
  check(cupti().cuptiRangeProfilerGetCounterDataInfo(&info), "count the ranges");
  if (info.numTotalRanges == 0 && !range_api_sees_kernels()) throw unsupported_cupti();
  if (dropped != 0 || info.numTotalRanges != ranges) {
    throw Error("CUPTI " + describe_cupti_version(cupti().version) + " gave " + std::to_string(info.numTotalRanges) +
                " results for " + std::to_string(ranges) + " launches and dropped " + std::to_string(dropped) +
                ", so they cannot be told apart");
  }
  return counter_data_;
}

std::vector<std::vector<double>> evaluate_ranges(const CounterConfig& config, const Bytes& counter_data,
                                                 std::span<const std::size_t> ranges) {
  constexpr std::size_t kRangesPerThread = 16;
  constexpr std::size_t kMostThreads = 8;
  const std::size_t threads =
      std::clamp<std::size_t>(ranges.size() / kRangesPerThread, 1,
                              std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, kMostThreads));
  // Opening a catalogue takes longer than a cheap pass over a hundred kernels, so they are kept. They are never
  // destroyed, since evaluation goes on while the program exits.
  static std::mutex in_use;
  static auto* const kKept = new std::map<std::string, std::vector<MetricCatalog>>;
  const std::lock_guard lock(in_use);
  std::vector<MetricCatalog>& catalogs = (*kKept)[config.chip];
  while (catalogs.size() < threads) catalogs.emplace_back(config.chip);

  std::vector<std::vector<double>> values(ranges.size());
  const auto evaluate_share = [&](std::size_t thread) {
    for (std::size_t at = thread; at < ranges.size(); at += threads) {
      values[at] = catalogs[thread].evaluate(config, counter_data, ranges[at]);
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < threads; ++thread) {
    const SignalsBlocked blocked;
    helpers.push_back(std::async(std::launch::async, evaluate_share, thread));
  }
  evaluate_share(0);
  for (std::future<void>& helper : helpers) helper.get();
  return values;
}

}  // namespace warpscope::nvidia
