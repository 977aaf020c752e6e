#include "engine/collection.h"

#include <utility>

#include "engine/advise/advise_mode.h"
#include "engine/app_range/app_range_mode.h"
#include "engine/live/live_mode.h"
#include "engine/memory/memory_mode.h"
#include "engine/range/range_mode.h"
#include "engine/sample/sample_mode.h"
#include "engine/save/save_mode.h"
#include "engine/survey/survey_mode.h"
#include "sites/operator_hook.h"

namespace warpscope {
namespace {

std::unique_ptr<CollectionMode> make_mode(const ModeEnvironment& env, const CollectionSetup& setup) {
  const std::filesystem::path ledger_stem = setup.rendezvous.folder / setup.rendezvous.process_name;
  switch (env.plan.mode) {
    case Mode::kKernel:
      if (env.plan.metrics.empty()) break;
      return std::make_unique<KernelMode>(env, setup.limits, setup.runner, setup.rendezvous);
    case Mode::kRange:
      return std::make_unique<RangeMode>(env, setup.limits, setup.runner, setup.rendezvous);
    case Mode::kApplication:
    case Mode::kStep:
      return std::make_unique<LiveMode>(env, ledger_stem);
    case Mode::kAppRange:
      return std::make_unique<AppRangeMode>(env, ledger_stem);
    case Mode::kAdvise:
      return std::make_unique<AdviseMode>(env, setup.limits, setup.runner, setup.rendezvous);
    case Mode::kSample:
      return std::make_unique<SampleMode>(env);
    case Mode::kSave:
      return std::make_unique<SaveMode>(env, setup.rendezvous.folder);
    case Mode::kMemory:
      return std::make_unique<MemoryMode>(env);
    case Mode::kSurvey:
      break;
  }
  return std::make_unique<SurveyMode>(env);
}

// A run that replays nothing is there for its times, and shapes would slow its host down.
bool wants_shapes(const Plan& plan) {
  return plan.operator_shapes || (plan.mode != Mode::kSurvey && !plan.metrics.empty());
}

}  // namespace

Collection::Collection(ProcessState& process, Tracer& tracer, const Instruments& instruments, CollectionSetup setup)
    : setup_(std::move(setup)),
      tracer_(tracer),
      rows_(setup_.plan.filters, sink(), tracer, [this] { return paused_by(); }),
      counters_(instruments, setup_.plan.metrics, sink(), setup_.rendezvous, setup_.after_using_cupti),
      cubins_(process.cubins, sink()),
      watchdog_([this, lives = process.outlives_stuck_kernels](const std::string& why, Device* device) {
        sink().emit(record::Notice{true, std::string("the watchdog ended the program") +
                                             (lives ? "'s CUDA context" : "") + ", because " + why});
        setup_.end_program(device);
      }),
      profiler_on_(setup_.plan.profile_from_start) {
  rows_.sample_kinds(setup_.plan.kind_sampling);
  mode_ = make_mode({process.idle, process.memory, process.reach, process.calls, tracer, instruments, setup_.plan,
                     sink(), rows_, counters_, cubins_, watchdog_},
                    setup_);
  want_labels(&NvtxTracker::kLabelListener);
  ask_for_operators();
}

void Collection::ask_for_operators() {
  const Plan& plan = setup_.plan;
  if (plan.mode == Mode::kAdvise) return;  // It goes by its phases.
  const bool has_rows_of_launches = plan.mode != Mode::kSave && plan.mode != Mode::kSample &&
                                    plan.mode != Mode::kRange && plan.mode != Mode::kAppRange;
  const bool is_wanted = has_rows_of_launches && !rows_.paused() && !rows_.selector().exhausted();
  const OperatorDetail detail = wants_shapes(plan) ? OperatorDetail::kShapes : OperatorDetail::kNames;
  want_operators(is_wanted ? detail : OperatorDetail::kNone);
}

Collection::~Collection() {
  counters_.release();  // Its profiler points to layouts that the mode owns.
  mode_.reset();
  try {
    tracer_.set_enabled(false);
    tracer_.drain(true);
  } catch (...) {
    // A trace that stays on slows the program, but does not change it.
  }
}

const char* Collection::paused_by() const {
  if (!setup_.is_switched_on()) return kBetweenCollections.data();
  if (profiler_on_) return nullptr;
  return setup_.plan.profile_from_start ? "cudaProfilerStop" : "--profile-from-start off";
}

bool Collection::follows_nvtx() const { return setup_.plan.nvtx_marks_regions || setup_.plan.mode == Mode::kSurvey; }

void Collection::begin_region(Gate::Lock& lock, const std::string& name) {
  if (std::exchange(in_region_, true)) return;
  if (!std::exchange(marked_any_, true)) sink().emit(record::RegionMarked{});
  mode_->region_began(lock, name);
}

void Collection::end_region(Gate::Lock& lock) {
  in_region_ = false;
  mode_->region_ended(lock);
}

void Collection::profiler_started(Gate::Lock& lock) {
  profiler_on_ = true;
  if (setup_.plan.kind_sampling && setup_.plan.kind_sampling->ends_at_marks) rows_.sample_kinds(std::nullopt);
  ask_for_operators();
  if (!setup_.plan.nvtx_marks_regions) begin_region(lock, "profiler range");
}

void Collection::profiler_stopped(Gate::Lock& lock) {
  profiler_on_ = false;
  if (!setup_.plan.nvtx_marks_regions) end_region(lock);
}

void Collection::nvtx_changed(Gate::Lock& lock, const NvtxTracker::Change& change) {
  mode_->nvtx_changed(change);
  if (!setup_.plan.nvtx_marks_regions) return;
  if (change.opened && !in_region_ && rows_.selector().passes_nvtx(NvtxTracker::instance().covering())) {
    region_token_ = change.token;
    begin_region(lock, change.range.name);
  } else if (!change.opened && in_region_ && change.token == region_token_) {
    end_region(lock);
  }
}

}  // namespace warpscope
