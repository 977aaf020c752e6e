#pragma once

#include <functional>
#include <set>

#include "engine/core/kind_sampler.h"
#include "engine/core/launch_sites.h"
#include "engine/core/submission.h"
#include "engine/core/tracer.h"
#include "select/selector.h"

namespace warpscope {

// Why nothing is recorded between collections, as `paused_by` gives it.
constexpr std::string_view kBetweenCollections = "--delay, --duration or --toggle-signal";

// Gives each selected launch its row, and later its time in the program from the trace. Needs the gate's lock.
class LaunchRows {
 public:
  // `paused_by` names the flag that keeps collection off at the moment, or is null.
  LaunchRows(const LaunchFilters& filters, RecordSink& sink, Tracer& tracer, std::function<const char*()> paused_by)
      : selector_(filters), sink_(sink), sites_(sink), tracer_(tracer), paused_by_(std::move(paused_by)) {}

  [[nodiscard]] Selector& selector() { return selector_; }
  [[nodiscard]] LaunchSites& sites() { return sites_; }
  [[nodiscard]] bool paused() const { return paused_by_() != nullptr; }
  // Whether a launch could be selected at any moment, with no word from the launcher.
  [[nodiscard]] bool expects_launches() const;

  // From now on `admit` passes over the launches whose kind has been measured, or with nothing, no launch.
  void sample_kinds(const std::optional<KindSampling>& sampling);

  // Whether a launch is turned down whatever its shape and place. If so it has been counted, as by `selects`.
  bool rules_out(const std::string& kernel);
  bool selects(const KernelWork& kernel, const LaunchSite& site);
  LaunchId add_row(const std::string& kernel, const LaunchShape& shape, const LaunchSite& site,
                   const Reason& if_unmeasured, const Variant& variant = {});
  // This one must be called on the thread that launches the kernel, since it reads the call site.
  LaunchId add_row(const KernelWork& kernel, const LaunchSite& site, const Reason& if_unmeasured);
  // Gives rows to the submission's selected launches, and returns whether any is to be measured.
  bool admit(Submission& submission);
  // An autotuner launches each candidate hundreds of times, and times all but the first. So only that one may be
  // replayed. Returns true for the other launches that it makes, which have then been counted as turned down.
  bool turn_down_if_autotuning(const Submission& submission);
  // The driver refused the submission.
  void withdraw(const Submission& submission);
  void miss(std::span<const Operation> operations, const Reason& reason);
  void remark(std::span<const Operation> operations, std::uint32_t remarks);

  // Tells the user of a failure, once, and returns it as a row's reason.
  Reason explain(Reason failure);
  // Why this process can have no counters. None until a failure shows that.
  [[nodiscard]] const Reason& unavailable() const { return unavailable_; }

  // Has the trace fill in the submission's timings. Call before the driver runs it.
  void follow(const Submission& submission);
  // Reads the trace. With `idle`, whatever it does not hold by now will never come.
  void harvest(bool idle);
  [[nodiscard]] bool awaits_timings() const { return !followed_.empty(); }
  // The GPU must be idle. Tracing adds instructions to kernels, so it is off during a replay.
  void stop_tracing();
  void flush_tally();

  // The observer sees every record of the trace, with its row if it has one.
  using Observer = std::function<void(const TraceRecord&, std::optional<LaunchId>)>;
  void observe(Observer observer) { observer_ = std::move(observer); }
  // The rows of a later run of the program join those of the earlier runs, so each run numbers its own far apart.
  void number_rows_for_run(std::uint32_t run) {
    constexpr unsigned kBitsForOneRun = 40;
    next_id_ = LaunchId{run} << kBitsForOneRun;
  }

 private:
  struct Expected {
    std::shared_ptr<const KernelFunction> function;  // Null for a fill or a copy.
    std::optional<LaunchId> row;
    std::shared_ptr<std::optional<Timing>> timing;
    bool has_block_of_one = false;
    bool covers_many = false;  // Each copy of its call adds to its time.
    std::optional<KindSampler::Choice> choice;
  };
  struct Followed {
    std::multimap<std::uint32_t, Expected> by_node;
    std::optional<LaunchSite> site_of_new_rows;
    std::uint32_t stream = 0;
    Reason hazard;
  };

  bool turn_down_if_paused(const std::string& kernel);
  LaunchId add_placed_row(const KernelWork& kernel, const LaunchSite& site, const Reason& if_unmeasured);
  void give_row(Operation& operation, LaunchSite site);
  void leave_out_wait_for_predecessor(TraceRecord& record);
  std::optional<LaunchId> place(const TraceRecord& record, Followed& followed);

  Selector selector_;
  std::optional<KindSampler> sampler_;
  // By row. A launch that was passed over is here only until it is followed.
  std::unordered_map<LaunchId, KindSampler::Choice> choices_;
  std::set<std::tuple<std::string, std::uint64_t, Dim3>> candidates_;  // By name, code and grid.
  RecordSink& sink_;
  LaunchSites sites_;
  Tracer& tracer_;
  std::function<const char*()> paused_by_;
  Observer observer_;
  LaunchId next_id_ = 0;
  Reason unavailable_;
  std::set<std::string> told_;
  std::map<std::uint32_t, Followed> followed_;                                           // By correlation.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> last_kernel_end_ns_;  // By context and stream.
};

}  // namespace warpscope
