#include "engine/profiled_run.h"

#include <unistd.h>

#include <cmath>
#include <iostream>

#include "base/process.h"
#include "engine/core/own_calls.h"
#include "inject/runner_setup.h"
#include "run/assembler.h"

namespace warpscope::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kPasses = 2;
constexpr std::uint64_t kSamplesPerKernel = 5000;

bool measures_ranges(Mode mode) { return mode == Mode::kRange || mode == Mode::kAppRange; }

// Whether the records own up to having left something out.
bool admits_a_gap(const RecordList& records) {
  const auto is_failure = [](const record::Notice& notice) { return notice.is_failure; };
  // A survey that lasts over 0.1 s, as it can on a slow machine, loses samples by design. That excuses no row.
  const auto leaves_rows_out = [](const record::Lost& lost) { return lost.what != "counter samples"; };
  return std::ranges::any_of(records.all<record::Lost>(), leaves_rows_out) ||
         std::ranges::any_of(records.all<record::Notice>(), is_failure);
}

std::multiset<std::string> selected_launches(const fake::Outcome& outcome, const Experiment& experiment) {
  // The steps of a program share their rows.
  const std::size_t repeats = experiment.plan.mode == Mode::kStep ? experiment.steps : 1;
  Selector selector(experiment.plan.filters);
  std::multiset<std::string> selected;
  for (const std::string& kernel : outcome.launches) {
    if (selector.passes_name(kernel) && selected.count(kernel) < outcome.launches.count(kernel) / repeats)
      selected.insert(kernel);
  }
  return selected;
}

void check_samples(const Profile& profile, const std::multiset<std::string>& selected, bool may_lack_some) {
  std::uint64_t samples = 0;
  for (const Launch& row : profile.launches) samples += row.source.value().samples.value().total;
  EXPECT_LE(samples, kSamplesPerKernel * selected.size());
  EXPECT_TRUE(may_lack_some || samples == kSamplesPerKernel * selected.size()) << samples;
}

void check_rows(const Profile& profile, const RecordList& records, const std::multiset<std::string>& expected) {
  std::set<LaunchId> ids;
  for (const record::Launched& launched : records.all<record::Launched>()) EXPECT_TRUE(ids.insert(launched.id).second);
  for (const record::Values& values : records.all<record::Values>())
    EXPECT_TRUE(values.partial || ids.erase(values.id) == 1) << "measured twice";

  std::multiset<std::string> reported;
  for (const Launch& row : profile.launches) {
    // A graph with conditional nodes has a row of its own, beside those of the kernels that the trace shows.
    if (!row.has(Remarks::kHidesKernels)) reported.insert(profile.names_of(row).mangled);
    const bool has_all_values =
        !row.values.empty() && std::ranges::none_of(row.values, [](double value) { return std::isnan(value); });
    EXPECT_NE(has_all_values, static_cast<bool>(row.not_measured)) << row.not_measured.text;
    EXPECT_EQ(row.not_measured.text.empty(), !row.not_measured);
  }
  if (admits_a_gap(records)) {
    EXPECT_THAT(reported, testing::IsSubsetOf(expected));
  } else {
    EXPECT_EQ(reported, expected);
  }
}

void check_values(const Observation& seen) {
  for (const Launch& row : seen.profile.launches) {
    if (row.not_measured || row.site.origin == Origin::kRange) continue;
    for (const double value : row.values) {
      const std::pair measured(seen.profile.names_of(row).mangled, value);
      EXPECT_GT(std::ranges::count(seen.true_inputs, measured), 0) << measured.first << " ran on a false input";
    }
  }
}

// Whatever the collector spools, it has one row for each range.
std::multiset<std::string> expected_ranges(const Experiment& experiment) {
  std::multiset<std::string> names;
  for (int step = 0; step < experiment.steps; ++step) names.insert("profiler range");
  return names;
}

}  // namespace

Plan plan_for(Mode mode) {
  Plan plan{.mode = mode};
  if (mode == Mode::kSurvey) {
    plan.metrics.timed = {"dram__bytes_read.sum"};
  } else if (mode == Mode::kSample) {
    plan.metrics.pc_samples = true;
  } else {
    plan.metrics.typed = {"smsp__inst_executed.sum", "dram__bytes_write.sum"};
  }
  return plan;
}

Experiment experiment_in(Mode mode) {
  Experiment experiment{plan_for(mode)};
  if (mode == Mode::kStep) experiment.steps = 1 + kPasses;
  if (measures_ranges(mode)) experiment.steps = 1;
  return experiment;
}

Profile RecordList::assemble(const Plan& plan) const {
  const std::lock_guard lock(mutex_);
  run::Assembler assembler(plan);
  for (const Record& record : records_) assembler.add(record);
  return assembler.take(!assembler.marked_region);
}

TestCollector::TestCollector(Duration patience) {
  setenv("WARPSCOPE_CUPTI", "libcuda.so.1", 1);
  setenv(fake::kGpuVariable, std::to_string(getpid()).c_str(), 1);
  fake::reset();
  dispatcher_ = std::make_unique<inject::Dispatcher>(ProcessOptions{.keeps_cubins = true, .patience = patience});
  timer_ = std::jthread([this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, 3ms, [&] { return stop.stop_requested(); })) dispatcher_->on_timer();
  });
}

TestCollector::~TestCollector() {
  timer_ = {};
  NvtxTracker::instance().listen(nullptr);
  const OwnCalls own;
  dispatcher_.reset();
  fake::reset();
}

bool TestCollector::subscribe() {
  try {
    dispatcher_->subscribe();
  } catch (...) {
    return false;
  }
  NvtxTracker::instance().listen([this](const NvtxTracker::Change& change) { dispatcher_->nvtx_changed(change); });
  return true;
}

void TestCollector::begin_collection(const Plan& plan, RecordList& records, const std::filesystem::path& folder,
                                     const ReplayLimits& limits) {
  const auto end_program = [&records](Device*) {
    std::cerr << records.all<record::Notice>().back().text << '\n';
    std::abort();
  };
  dispatcher_->begin_collection({.plan = plan,
                                 .sink = &records,
                                 .rendezvous = {folder, "process"},
                                 .runner = inject::runner_setup(WARPSCOPE_RUNNER),
                                 .limits = limits,
                                 .end_program = end_program});
}

void TestCollector::end_collection() {
  const auto deadline = Clock::now() + 60s;
  while (!dispatcher_->end_collection()) {
    ASSERT_LT(Clock::now(), deadline) << "the capture does not end";
    std::this_thread::yield();
  }
}

Observation check_property(const fake::Program& program, const Experiment& experiment) {
  fake::reset();
  const fake::Outcome alone = fake::run_program(program, experiment.steps);
  EXPECT_THAT(alone.failed_calls, testing::IsEmpty());
  EXPECT_THAT(fake::violations(), testing::IsEmpty()) << "with no profiler";

  const TemporaryFolder folder;
  RecordList records;
  Observation seen;
  Plan plan = experiment.plan;
  plan.whole_program_range = experiment.steps == 0;
  std::size_t calls_before_failure = experiment.failing_call.value_or(0);
  // Like the launcher, it makes no further run after a failure.
  for (; plan.run == 0 || (reruns_program(plan.mode) && plan.run <= kPasses && !admits_a_gap(records)); ++plan.run) {
    TestCollector collector(experiment.patience);
    if (experiment.failing_call && seen.failed_function.empty())
      fake::fail_call(calls_before_failure, experiment.failure);
    if (collector.subscribe()) {
      collector.begin_collection(plan, records, folder.path(), experiment.limits);
    } else {
      records.emit(record::Notice{true, "CUPTI refused"});
    }
    const fake::Outcome profiled = fake::run_program(program, experiment.steps);
    collector.end_collection();

    SCOPED_TRACE("run " + std::to_string(plan.run) + ", in which this failed: " + fake::failed_function());
    EXPECT_THAT(profiled.failed_calls, testing::IsEmpty());
    EXPECT_EQ(profiled.buffers, alone.buffers);
    EXPECT_THAT(fake::violations(), testing::IsEmpty());
    EXPECT_FALSE(fake::counters_are_held());
    EXPECT_EQ(fake::device_bytes_held_by_profiler(), 0U);

    seen.true_inputs = fake::true_inputs();
    seen.failed_function += fake::failed_function();
    calls_before_failure -= std::min(calls_before_failure, fake::calls_made());
  }

  SCOPED_TRACE("this failed: " + seen.failed_function);
  seen.profile = records.assemble(plan);
  seen.sets_of_passes = std::ranges::count(records.all<record::Progress>(), 0U, &record::Progress::pass);
  const std::multiset<std::string> selected = selected_launches(alone, experiment);
  if (plan.mode == Mode::kSample) {
    check_samples(seen.profile, selected, admits_a_gap(records));
  } else if (!measures_ranges(plan.mode)) {
    check_rows(seen.profile, records, selected);
  } else if (experiment.steps > 0) {
    check_rows(seen.profile, records, expected_ranges(experiment));
  }
  if (plan.mode != Mode::kSample && plan.mode != Mode::kSurvey) check_values(seen);
  EXPECT_TRUE(experiment.failing_call || experiment.expects_failure || !admits_a_gap(records))
      << testing::PrintToString(seen.profile.lost)
      << (seen.profile.notices.empty() ? "" : seen.profile.notices[0].text);
  return seen;
}

std::vector<ReasonCode> reasons_in(const Profile& profile) {
  std::vector<ReasonCode> codes;
  for (const Launch& row : profile.launches) codes.push_back(row.not_measured.code);
  return codes;
}

std::size_t failure_stride() {
  const std::string text = environment("WARPSCOPE_FAILURE_STRIDE");
  return text.empty() ? 1 : std::stoul(text);
}

}  // namespace warpscope::test
