#pragma once

#include <gmock/gmock.h>

#include "fakes/script.h"
#include "inject/dispatcher.h"
#include "model/profile.h"

// Runs scripted programs in this process, on the fake driver and under the real dispatcher.
namespace warpscope::test {

constexpr Mode kAllModes[] = {Mode::kKernel,   Mode::kApplication, Mode::kStep,  Mode::kRange,
                              Mode::kAppRange, Mode::kSurvey,      Mode::kSample};

// Two passes of counters, or what the mode collects in their place.
Plan plan_for(Mode mode);

// Keeps what a collector spools.
class RecordList final : public RecordSink {
 public:
  void emit(const Record& record) override {
    const std::lock_guard lock(mutex_);
    records_.push_back(record);
  }

  template <class Kind>
  [[nodiscard]] std::vector<Kind> all() const {
    const std::lock_guard lock(mutex_);
    std::vector<Kind> found;
    for (const Record& record : records_) {
      if (const Kind* each = std::get_if<Kind>(&record)) found.push_back(*each);
    }
    return found;
  }

  // The rows that a launcher would report.
  [[nodiscard]] Profile assemble(const Plan& plan) const;

 private:
  mutable std::mutex mutex_;
  std::vector<Record> records_;
};

// A collector in this process, with its timer thread. Making one resets the fakes.
class TestCollector {
 public:
  explicit TestCollector(Duration patience = IdleWaiter::kUsualPatience);
  TestCollector(const TestCollector&) = delete;
  TestCollector& operator=(const TestCollector&) = delete;
  ~TestCollector();

  // Returns false if CUPTI refused. Then nothing is collected.
  bool subscribe();
  void begin_collection(const Plan& plan, RecordList& records, const std::filesystem::path& folder,
                        const ReplayLimits& limits = {});
  // Tries until it succeeds, and fails the test if it never does.
  void end_collection();

  [[nodiscard]] inject::Dispatcher& dispatcher() const { return *dispatcher_; }

 private:
  std::unique_ptr<inject::Dispatcher> dispatcher_;
  std::jthread timer_;
};

struct Experiment {
  Plan plan;
  int steps = 0;
  Duration patience = IdleWaiter::kUsualPatience;
  ReplayLimits limits;
  // The profiler's call that fails, counted over all runs of the program.
  std::optional<std::size_t> failing_call;
  fake::Failure failure = fake::Failure::kErrorCode;
  bool expects_failure = false;  // For another cause than that.
};

// With as many steps as the mode needs.
Experiment experiment_in(Mode mode);

struct Observation {
  Profile profile;
  std::string failed_function;  // Empty if the profiler made fewer calls than it took to fail one.
  std::vector<std::pair<std::string, double>> true_inputs;
  std::size_t sets_of_passes = 0;
};

// Profiles the program, running it as often as the mode needs, and fails the test unless the property holds:
//   - the program's calls succeed and its memory ends as it does with no profiler,
//   - nothing hangs,
//   - the counters and the GPU's memory are given back,
//   - each selected launch is reported once, or its absence is, and every value is that of a true input.
Observation check_property(const fake::Program& program, const Experiment& experiment);

std::vector<ReasonCode> reasons_in(const Profile& profile);

// Tests that fail each call in turn take every n-th in slow builds, such as those with a sanitizer.
std::size_t failure_stride();

}  // namespace warpscope::test
