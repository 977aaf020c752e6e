#include "engine/survey/survey_sampler.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/threads.h"
#include "engine/core/own_calls.h"
#include "model/metrics.h"

namespace warpscope {
namespace {

constexpr std::uint64_t kFirstIntervalNs = 10'000;
// Decoding a sample takes about 20 us, and slows the program's launches meanwhile.
constexpr std::uint64_t kSecondIntervalNs = 250'000;
constexpr std::uint64_t kSamplesPerStep = 300;
constexpr std::uint64_t kLongestStepNs = 100'000'000;
// At the first, the program is asked for a pause. By the second, the samples must be taken with or without one.
constexpr std::uint64_t kBacklogForPause = 8'000;
constexpr std::uint64_t kLongestBacklog = 15'000;
// A sample takes about 10 KB. Later buffers are smaller, since setting one up leaves a gap that grows with its size.
constexpr std::uint64_t kFirstBufferBytes = 256 * kMiB;
constexpr std::uint64_t kLaterBufferBytes = 48 * kMiB;
// The trace is read ten times a second, so work that ended this long ago has been heard of.
constexpr std::uint64_t kTraceDelayNs = 500'000'000;
constexpr std::uint64_t kTrackStepNs = 100'000;

// The rates among the metrics, averaged over steps that a timeline can show.
TimeSeries tracks_of(const CounterConfig& config, const std::vector<PmSample>& samples) {
  TimeSeries tracks;
  for (std::size_t first = 0, end = 0; first < samples.size(); first = end) {
    while (end < samples.size() && samples[end].start_ns - samples[first].start_ns < kTrackStepNs) ++end;
    for (std::size_t metric = 0; metric < config.metrics.size(); ++metric) {
      if (is_additive(config.metrics[metric])) continue;
      double sum = 0;
      for (std::size_t at = first; at < end; ++at) sum += samples[at].values[metric];
      std::vector<TimedValue>& track = tracks[config.metrics[metric]];
      const double mean = sum / static_cast<double>(end - first);
      if (track.empty() || track.back().value != mean) track.push_back({samples[first].start_ns, mean});
    }
  }
  return tracks;
}

}  // namespace

SurveySampler::SurveySampler(const ModeEnvironment& env, const Device& device, const CounterSchedule& schedule)
    : ordinal_(device.ordinal()),
      sink_(env.sink),
      tracer_(env.tracer),
      config_(schedule.groups.at(0)),
      sampler_(env.instruments.pm_sampler(device, config_)),
      interval_ns_(kFirstIntervalNs),
      cutter_(schedule.metrics) {
  sink_.emit(record::MetricTable{ordinal_, schedule.metrics, 1});
  sampler_->set_up(interval_ns_, kFirstBufferBytes);
  sampler_->start();
  // The first sample is discarded, and the first launch must not fall in it.
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  thread_ = start_quiet_thread([this](const std::stop_token& stop) { run(stop); });
}

void SurveySampler::add_work(const Timing& timing, std::optional<LaunchId> row) {
  const std::lock_guard lock(mutex_);
  if (!failed_) cutter_.add_work(timing, row);
}

// Without this, the last value of each track would be taken to hold through the gap that follows.
void SurveySampler::end_tracks() {
  if (!decoded_until_ns_) return;
  TimeSeries ends;
  for (const std::string& metric : config_.metrics) {
    if (!is_additive(metric)) ends[metric] = {{*decoded_until_ns_, NAN}};
  }
  sink_.emit(record::Series{std::nullopt, ordinal_, std::move(ends)});
}

void SurveySampler::pass_on_decoded() {
  std::vector<PmSample> samples = sampler_->evaluate([](const PmSample&) { return true; });
  if (samples.empty()) return;
  sink_.emit(record::Series{std::nullopt, ordinal_, tracks_of(config_, samples)});

  const std::lock_guard lock(mutex_);
  for (PmSample& sample : samples) {
    decoded_until_ns_ = sample.end_ns;
    cutter_.add_sample({sample.start_ns, sample.end_ns, std::move(sample.values)});
  }
}

// Changing the interval discards what has not been decoded, so there is a gap for as long as both take. Evaluating
// is left until afterwards.
void SurveySampler::widen_interval() {
  wants_pause_ = true;

  sampler_->stop();
  sampler_->decode();
  interval_ns_ = std::max(2 * interval_ns_, kSecondIntervalNs);
  sampler_->set_up(interval_ns_, kLaterBufferBytes);
  sampler_->start();

  // The first sample is discarded.
  std::this_thread::sleep_for(std::chrono::nanoseconds(2 * interval_ns_));
  wants_pause_ = false;
  has_pause_ = false;
  pass_on_decoded();
  end_tracks();
}

void SurveySampler::take_step() {
  // Decoding cannot keep up with the first interval, so those samples wait for the end of a short run.
  const std::uint64_t backlog = sampler_->backlog();
  if (backlog > kBacklogForPause) wants_pause_ = true;
  const bool is_behind = backlog > kLongestBacklog || (wants_pause_ && has_pause_);
  if (!is_behind && (wants_pause_ || interval_ns_ == kFirstIntervalNs)) return;
  bool kept_up = false;
  if (!is_behind) {
    kept_up = sampler_->decode();
    pass_on_decoded();
  }
  // A sampler whose buffer has overflowed gives no more until it is set up again.
  if (!kept_up) widen_interval();
  cut(std::min(decoded_until_ns_.value_or(0), tracer_.now_ns() - kTraceDelayNs));
}

void SurveySampler::cut(std::uint64_t until_ns) {
  std::unique_lock lock(mutex_);
  const std::vector<Record> records = cutter_.cut(until_ns);
  lock.unlock();
  sink_.emit_all(records);
}

void SurveySampler::run(const std::stop_token& stop) {
  const OwnCalls own;
  try {
    while (!stop.stop_requested()) {
      take_step();
      sleep_unless_stopped(stop, Duration(std::min(kSamplesPerStep * interval_ns_, kLongestStepNs)));
    }
    sampler_->stop();
    sampler_->decode();
    pass_on_decoded();
    end_tracks();
    cut(std::numeric_limits<std::uint64_t>::max());
  } catch (...) {
    sink_.emit(record::Notice{true, "counter sampling stopped: " + current_failure().text});
    failed_ = true;
    wants_pause_ = false;
  }
}

}  // namespace warpscope
