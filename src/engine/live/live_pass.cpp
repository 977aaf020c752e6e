#include "engine/live/live_pass.h"

#include <cmath>
#include <utility>

#include "model/metrics.h"

namespace warpscope {

LivePass::LivePass(const ModeEnvironment& env, PassLedger& ledger, Device& device, RangeStyle style,
                   const PassLedger::Entry& first, std::uint32_t most_launches)
    : env_(env),
      ledger_(ledger),
      device_(device),
      metrics_(env.counters.metrics_of(device)),
      first_(first),
      pass_in_group_(first.passes_done) {
  while (pass_in_group_ >= metrics_.groups.at(group_).passes) pass_in_group_ -= metrics_.groups[group_++].passes;
  capacity_ = pass_in_group_ == 0 ? most_launches : first.capacity;

  const std::unique_ptr<Guard> current = device.make_current();
  env.rows.stop_tracing();
  device.prepare_for_passes(env.plan.evict_cache);
  if (style == RangeStyle::kOneRange && env.plan.evict_cache) {
    device.evict_cache(true);
    device.wait(0, env.idle.fair_limit());
  }
  const RangeSetup setup{&metrics_.groups[group_], style, capacity_};
  profiler_ = &env.counters.start_first_pass(device, [&](RangeProfiler& profiler) {
    if (pass_in_group_ == 0) {
      profiler.configure(setup);
    } else {
      profiler.resume(setup, pass_in_group_, ledger.load_counter_data(first.counter_data));
    }
  });
  capacity_ = static_cast<std::uint32_t>(profiler_->capacity());
  if (pass_in_group_ > 0) pad_to(first.range);
}

LivePass::~LivePass() {
  if (profiler_ != nullptr) env_.counters.release();
}

void LivePass::pad_to(std::uint32_t range) {
  if (next_range_ >= range) return;
  for (; next_range_ < range; ++next_range_) device_.launch_empty_kernel();
  device_.wait(0, env_.idle.fair_limit());
}

bool LivePass::can_add(const Device& device, const PassLedger::Entry& entry) const {
  if (&device != &device_ || entry.passes_done != first_.passes_done || next_range_ >= capacity_) return false;
  return pass_in_group_ == 0 || (entry.counter_data == first_.counter_data && entry.range == next_range_);
}

void LivePass::add(const PassLedger::Key& key, const PassLedger::Entry& entry) {
  members_.emplace_back(key, entry).second.range = next_range_++;
}

void LivePass::miss(const Reason& reason) const {
  for (const auto& [key, entry] : members_)
    env_.sink.emit(record::Missed{entry.row.value_or(0), record::Data::kCounters, reason});
}

void LivePass::finish(Precision precision) {
  if (members_.empty()) return;
  const std::unique_ptr<Guard> current = device_.make_current();
  const CounterConfig& config = metrics_.groups[group_];
  if (pass_in_group_ > 0) pad_to(first_.ranges);
  profiler_->stop();
  const Bytes& data = profiler_->decode(next_range_);
  profiler_ = nullptr;

  const bool group_complete = pass_in_group_ + 1 == config.passes;
  const std::uint64_t stored = group_complete ? 0 : ledger_.store_counter_data(data);
  std::vector<std::size_t> ranges;
  ranges.reserve(members_.size());
  for (const auto& [key, entry] : members_) ranges.push_back(entry.range);
  std::vector<std::vector<double>> values = env_.instruments.evaluate(config, data, ranges);

  for (std::size_t index = 0; index < members_.size(); ++index) {
    auto& [key, entry] = members_[index];
    ++entry.passes_done;
    entry.counter_data = stored;
    entry.ranges = next_range_;
    entry.capacity = capacity_;
    ledger_.put(key, entry);
    // CUPTI gives the greatest of the parts that it has so far.
    for (std::size_t metric = 0; metric < config.metrics.size() && !group_complete; ++metric) {
      if (is_greatest_of_parts(config.metrics[metric])) values[index][metric] = NAN;
    }
    record::Values result{entry.row.value_or(0), metrics_.widen(group_, values[index]), entry.passes_done, precision};
    result.partial = entry.passes_done < metrics_.passes;
    env_.sink.emit(result);
  }
  env_.counters.note_use();
}

bool take_turn_for(const ModeEnvironment& env, const Device& device, const PassLedger::Entry& entry, Duration limit) {
  try {
    env.counters.take_turn(device, limit);
    return true;
  } catch (const MeasurementError& error) {
    if (error.code() != ReasonCode::kCountersHeldByPeer) throw;
  }
  // Each round gives one of the processes a pass, so under `step` only more steps are needed.
  const bool goes_by_step = env.plan.mode == Mode::kStep;
  env.sink.emit(record::Missed{entry.row.value_or(0), record::Data::kCounters,
                               because(goes_by_step ? ReasonCode::kTooFewSteps : ReasonCode::kCountersHeldByPeer)});
  constexpr std::uint32_t kMostProcessesOnOneGpu = 8;
  const std::uint32_t passes = env.counters.metrics_of(device).passes;
  if (!goes_by_step && env.plan.run < kMostProcessesOnOneGpu * passes)
    env.sink.emit(record::RunsNeeded{env.plan.run + passes - entry.passes_done});
  return false;
}

// A peer's kernel may be waiting for ours while its process has the turn.
Duration usual_wait_for_turn(const ModeEnvironment& env) {
  constexpr Duration kWithNoPeers = std::chrono::minutes(1);
  if (env.idle.has_collectives()) return env.idle.peer_limit();
  return env.memory.has_shared() ? env.idle.patience() : kWithNoPeers;
}

bool has_ample_room(Device& device, std::optional<std::uint64_t> bytes) {
  constexpr std::uint64_t kMostThatPassesHold = kGiB;
  return bytes && device.spare_bytes(Tier::kDevice) > *bytes + kMostThatPassesHold;
}

}  // namespace warpscope
