#include "engine/live/collective_pass.h"

#include <utility>

namespace warpscope {

void CollectivePass::count(const Device& device) {
  env_.counters.reach_collective(device, env_.plan.run, ++collectives_);
}

// Processes that share a GPU cannot all have its counters, and the one that has them keeps them until all have
// launched. So they meet first, when none needs the counters for an earlier kernel. Then one takes them, and the others
// wait for a later round.
bool CollectivePass::begin(Device& device, const PassLedger::Key& key, const PassLedger::Entry& entry) {
  if (!given_up_ && !env_.counters.await_peers(device, env_.plan.run, collectives_, env_.idle.peer_limit())) {
    given_up_ = because(ReasonCode::kCountersHeldByPeer);
  }
  Reason failure = given_up_;
  try {
    if (!failure) {
      if (!take_turn_for(env_, device, entry, Duration::zero())) return false;
      pass_ = std::make_unique<LivePass>(env_, ledger_, device, RangeStyle::kOneRange, entry, 1);
      pass_->add(key, entry);
      device_ = &device;
      is_spoiled_ = false;
      return true;
    }
  } catch (const Error&) {
    env_.counters.release();
    failure = env_.rows.explain(current_failure());
  }
  env_.sink.emit(record::Missed{entry.row.value_or(0), record::Data::kCounters, failure});
  return false;
}

void CollectivePass::try_end(Gate::Lock& lock, Duration limit) {
  if (!is_on() || !env_.idle.settle(lock, nullptr, limit) || !is_on()) return;
  const std::unique_ptr<LivePass> pass = std::move(pass_);
  try {
    if (!is_spoiled_) pass->finish(Precision::kEstimate);
  } catch (const Error&) {
    pass->miss(env_.rows.explain(current_failure()));
  }
  env_.counters.release();
}

void CollectivePass::end_before_work(Gate::Lock& lock) {
  try_end(lock, is_spoiled_ ? Duration::zero() : env_.idle.fair_limit());
  if (!is_on()) return;
  given_up_ = because(ReasonCode::kMayWait);
  spoil(given_up_);
}

void CollectivePass::spoil(const Reason& reason) {
  if (is_on() && !std::exchange(is_spoiled_, true)) pass_->miss(reason);
}

void CollectivePass::forget(const Device& device) {
  if (device_ != &device) return;
  spoil({ReasonCode::kContextLost, "its context was destroyed during its pass"});
  pass_.reset();
}

}  // namespace warpscope
