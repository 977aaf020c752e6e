#include "engine/copies/runner_client.h"

#include <fmt/format.h>

#include <thread>
#include <utility>

namespace warpscope {
namespace {
using namespace std::chrono_literals;

constexpr int kMostTriesForAddresses = 4;
constexpr Duration kRunnerLingers = 5s;
constexpr Duration kLongestSilence = 30s;
// The runner has a watchdog of its own. This is for a hang that it misses.
constexpr Duration kLeastAllowance = 10min;
constexpr std::int64_t kSlowestBatch = 20'000;
constexpr Duration kLongestWaitForRoom = 1s;

Reason runner_failure(const std::string& what) {
  return {ReasonCode::kRunnerFailed,
          "its replay on copies, in a second process, failed (" + what + "); --replay-mode application measures it"};
}

std::optional<LaunchId> row_settled_by(const Record& record) {
  if (const auto* values = std::get_if<record::Values>(&record)) return values->id;
  const auto* missed = std::get_if<record::Missed>(&record);
  if (missed != nullptr && missed->data == record::Data::kCounters) return missed->id;
  return std::nullopt;
}
}  // namespace

Batch RunnerClient::empty_batch(const DeviceInfo& gpu) const {
  return {env_.plan, rendezvous_.folder, env_.idle.patience().count(), gpu};
}

Reason RunnerClient::obstacle() const {
  if (env_.rows.unavailable()) return env_.rows.unavailable();
  return failures_in_a_row_.size() >= kMostFailures ? failures_in_a_row_.back() : Reason();
}

bool RunnerClient::attempt(const Batch& batch, Duration work, Outcome& outcome) {
  bool has_addresses = true;
  bool is_done = false;
  const auto consume = [&](RunnerReply reply) {
    std::visit(Overloaded{[&](const Record& record) {
                            env_.sink.emit(record);
                            if (const std::optional<LaunchId> row = row_settled_by(record))
                              outcome.settled.insert(*row);
                          },
                          [&](const RunnerReply::Trying& trying) { outcome.culprit = trying.job; },
                          [&](const RunnerReply::Failed& failed) { outcome.failure = failed.reason; },
                          [&](const RunnerReply::AddressTaken&) {
                            has_addresses = false;
                            outcome = {runner_failure("it could not take the program's addresses")};
                          },
                          [&](const RunnerReply::Done& done) {
                            is_done = true;
                            outcome.waiting_kernels = done.waiting_kernels;
                          },
                          [](const auto&) {}},
               std::as_const(reply.content));
    return !outcome.failure && !is_done;
  };
  outcome = {};
  try {
    static std::atomic<int> runners_started = 0;
    if (!process_) {
      const std::string name =
          fmt::format("{}.runner-{}-{}", rendezvous_.process_name, env_.plan.run, runners_started++);
      process_ = std::make_unique<RunnerProcess>(setup_, rendezvous_.folder / name, store().file());
    }
    process_->run(batch, kLongestSilence, Clock::now() + kLeastAllowance + kSlowestBatch * work, consume);
  } catch (const Error&) {
    outcome.failure = current_failure();
  }
  if (outcome.failure.code == ReasonCode::kFailure) outcome.failure = runner_failure(outcome.failure.text);
  if (outcome.failure) stop();
  return has_addresses;
}

RunnerClient::Outcome RunnerClient::run(const Batch& batch, Duration work) {
  env_.counters.release();
  Outcome outcome;
  for (int tries = 1; !attempt(batch, work, outcome) && tries < kMostTriesForAddresses;) ++tries;
  last_run_ = Clock::now();
  const ReasonCode code = outcome.failure.code;
  if (!outcome.failure) failures_in_a_row_.clear();
  if (!outcome.failure || outcome.culprit) return outcome;
  if (is_permanent(code) || code == ReasonCode::kCountersHeldByTool) env_.rows.explain(outcome.failure);
  if (code != ReasonCode::kNoRoom) failures_in_a_row_.push_back(outcome.failure);
  return outcome;
}

void RunnerClient::make_room(Device& device, std::optional<std::uint64_t> bytes) {
  if (!process_) return;
  const std::uint64_t spare = device.spare_bytes(Tier::kDevice);
  if (bytes && spare >= *bytes + kAllocationMargin) return;
  stop();
  // The driver frees a process's memory a moment after its end.
  const Clock::time_point deadline = Clock::now() + std::min(kLongestWaitForRoom, env_.idle.patience());
  while (device.spare_bytes(Tier::kDevice) <= spare && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
}

void RunnerClient::stop_if_idle() {
  if (Clock::now() - last_run_ > kRunnerLingers) stop();
}

}  // namespace warpscope
