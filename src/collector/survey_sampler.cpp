#include "collector/survey_sampler.h"

#include <limits>

#include "collector/own_calls.h"
#include "cuda/activity_tracer.h"

namespace warpscope::collector {
namespace {

constexpr std::uint64_t kFirstIntervalNs = 10'000;
constexpr std::uint64_t kSecondIntervalNs = 250'000;
constexpr std::uint64_t kLongestIntervalNs = 1'000'000;
constexpr std::uint64_t kLongestBacklog = 10'000;
// The trace is read ten times a second, so work that ended this long ago has been heard of.
constexpr std::uint64_t kTraceDelayNs = 500'000'000;
constexpr std::uint64_t kTrackStepNs = 100'000;

bool is_count(const std::string& metric) { return metric.ends_with(".sum"); }

std::vector<bool> counts_among(const cuda::CounterConfig& config) {
  std::vector<bool> counts;
  for (const std::string& metric : config.metrics) counts.push_back(is_count(metric));
  return counts;
}

// The rates among the metrics, averaged over steps that a timeline can show.
TimeSeries tracks_of(const cuda::CounterConfig& config, const std::vector<cuda::PmSample>& samples) {
  TimeSeries tracks;
  for (std::size_t first = 0, end = 0; first < samples.size(); first = end) {
    while (end < samples.size() && samples[end].start_ns - samples[first].start_ns < kTrackStepNs) ++end;
    for (std::size_t metric = 0; metric < config.metrics.size(); ++metric) {
      if (is_count(config.metrics[metric])) continue;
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

SurveySampler::SurveySampler(const DeviceInfo& device, const std::string& chip, const std::vector<std::string>& metrics,
                             RecordSink& sink)
    : ordinal_(device.ordinal),
      sink_(sink),
      config_(cuda::configure_timed(chip, metrics)),
      sampler_(device, config_, 256 * kMiB),
      interval_ns_(kFirstIntervalNs),
      cutter_(counts_among(config_)) {
  const cuda::MetricCatalog catalog(chip, cuda::MetricSource::kTimer);
  record::MetricTable table{ordinal_, {}, 1};
  for (const std::string& name : config_.metrics) table.metrics.push_back({name, catalog.unit(name)});
  sink.emit(table);
  sampler_.set_interval(interval_ns_);
  sampler_.start();
  // The first sample is discarded, and the first launch must not fall in it.
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  decoded_until_ns_ = cuda::trace_clock_ns();
  thread_ = start_quiet_thread([this](const std::stop_token& stop) { run(stop); });
}

void SurveySampler::add_work(const Timing& timing, std::optional<LaunchId> row) {
  const std::lock_guard lock(mutex_);
  if (!failed_) cutter_.add_work(timing, row);
}

void SurveySampler::read_batch() {
  const std::uint64_t expected = sampler_.backlog();
  cuda::PmSampler::Batch batch = sampler_.read([](const cuda::PmSample&) { return true; });
  if (batch.samples.empty()) return;
  sink_.emit(record::Series{std::nullopt, ordinal_, tracks_of(config_, batch.samples)});

  const std::lock_guard lock(mutex_);
  std::uint64_t lost = batch.lost_some ? expected - std::min<std::uint64_t>(expected, batch.samples.size()) : 0;
  for (cuda::PmSample& sample : batch.samples) {
    if (sampled_any_ && sample.start_ns > decoded_until_ns_)
      lost += (sample.start_ns - decoded_until_ns_) / interval_ns_;
    sampled_any_ = true;
    decoded_until_ns_ = sample.end_ns;
    cutter_.add_sample({sample.start_ns, sample.end_ns, std::move(sample.values)});
  }
  if (lost > 0) sink_.emit(record::Lost{"counter samples", lost});
}

// With CUPTI 13.0, samples that were read while the sampler ran went missing. So it is stopped for each read, which
// leaves a gap of about 80 us for each sample, and the interval widens to make those gaps rare.
void SurveySampler::read_and_widen() {
  sampler_.stop();
  read_batch();
  interval_ns_ = std::clamp(2 * interval_ns_, kSecondIntervalNs, kLongestIntervalNs);
  sampler_.set_interval(interval_ns_);
  sampler_.start();
}

void SurveySampler::cut(std::uint64_t until_ns) {
  std::unique_lock lock(mutex_);
  const std::vector<Record> records = cutter_.cut(until_ns);
  lock.unlock();
  for (const Record& each : records) sink_.emit(each);
}

void SurveySampler::run(const std::stop_token& stop) {
  const OwnCalls own;
  try {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      if (stop.stop_requested()) break;
      if (sampler_.backlog() > kLongestBacklog) read_and_widen();
      cut(std::min(decoded_until_ns_, cuda::trace_clock_ns() - kTraceDelayNs));
    }
    sampler_.stop();
    read_batch();
    cut(std::numeric_limits<std::uint64_t>::max());
  } catch (const std::exception& error) {
    sink_.emit(record::Notice{true, std::string("counter sampling stopped: ") + error.what()});
    failed_ = true;
  }
}

}  // namespace warpscope::collector
