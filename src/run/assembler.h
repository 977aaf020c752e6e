#pragma once

#include "model/profile.h"

namespace warpscope::run {

// Builds one process's profile from its records, over all runs of the program.
class Assembler {
 public:
  // Beyond these, a survey adds launches into one row for each kind, and counts events as lost. A live view keeps
  // between half as many and as many.
  static constexpr std::size_t kMostSurveyRows = 50'000;
  // The same for the launches that a run passes over.
  static constexpr std::size_t kMostPassedOverRows = 500'000;
  static constexpr std::size_t kMostFoldedRows = 5000;
  static constexpr std::size_t kMostTrackPoints = 50'000;

  // A launch that has just been measured.
  struct Finished {
    std::string kernel;
    std::uint32_t passes = 0;
  };

  explicit Assembler(const Plan& plan);

  std::optional<Finished> add(Record record);
  // Hands over what has been collected since the last call. Its modules hold only their images.
  Profile take(bool keep_whole_program);
  // For a live view: a copy of the launches that have ended, and of the events.
  [[nodiscard]] Profile recent() const;
  void begin_run();

  ProcessInfo process;
  Variables variables;
  record::Tally tally;  // Its kernels are all that were seen.
  std::uint32_t passes = 0;
  std::uint32_t collection_ended = 0;
  bool marked_region = false;

  // Under `advise`: whether there is a final step to take, and whether one may be on its way.
  [[nodiscard]] bool has_answer() const { return has_answer_; }
  [[nodiscard]] bool has_step() const { return step_.has_value(); }
  [[nodiscard]] bool has_stopped() const { return stopped_; }
  [[nodiscard]] bool uses_gpu() const { return !profile_.gpus.empty(); }
  // It leaves out the launches that were passed over.
  [[nodiscard]] std::uint64_t launched() const { return launched_; }
  [[nodiscard]] bool has_passed_over_any() const { return has_passed_over_any_; }
  // How many launches need no more of this run.
  [[nodiscard]] std::uint64_t settled_in_run() const { return settled_in_run_; }

  // Null if it has not come.
  [[nodiscard]] const Bytes* cubin(ModuleId id) const { return cubins_.contains(id) ? &cubins_.at(id) : nullptr; }

 private:
  struct Entry {
    Launch launch;
    bool has_values = false;
    bool is_beyond_rows = false;  // Of a survey.
    std::optional<std::uint64_t> settled_in;
  };

  std::uint32_t gpu_of(std::uint32_t ordinal);
  Entry* find(LaunchId id);
  std::optional<Finished> add_values(const record::Values& values);

  // One for each other kind of record.
  void absorb(record::Launched launched);
  void absorb(const record::Missed& missed);
  void absorb(record::FunctionSampled sampled);
  void absorb(record::Series series);
  void absorb(TimelineEvent event);
  void absorb(record::Connected hello);
  void absorb(DeviceInfo info);
  void absorb(record::MetricTable table);
  void absorb(const record::Timed& timed);
  void absorb(record::Site site);
  void absorb(const record::KernelBinary& binary) { profile_.add_kernel(binary.kernel, binary.path); }
  void absorb(record::StepFound found) { step_ = std::move(found); }
  void absorb(record::StepSampled sampled) { step_samples_ = std::move(sampled); }
  void absorb(record::Answered /*answered*/) { has_answer_ = true; }
  void absorb(const record::Remarked& remarked);
  void absorb(const record::Reshaped& reshaped);
  void absorb(record::Usage usage) { profile_.gpus[gpu_of(usage.device)].usage = std::move(usage.usage); }
  void absorb(record::Repeated repeated);
  void absorb(record::MemoryUsed used);
  void absorb(record::Sampled sampled);
  void absorb(record::Counted counted);
  void absorb(record::Tally latest);
  void absorb(const record::Withdrawn& withdrawn);
  void absorb(record::Cubin cubin) { cubins_[cubin.module] = std::move(cubin.image); }
  void absorb(const record::Lost& lost) { profile_.lost[lost.what] += lost.count; }
  void absorb(const record::Notice& notice) { profile_.add_notice(notice); }
  void absorb(record::RegionMarked /*marked*/) { marked_region = true; }
  void absorb(record::Stopped /*stopped*/) { stopped_ = true; }
  void absorb(record::CollectionEnded ended) { collection_ended = ended.collection; }
  void absorb(record::RunsNeeded needed) { passes = std::max(passes, needed.runs); }
  void absorb(record::Progress /*progress*/) {}

  void settle(LaunchId id);
  void fold(Entry entry);
  void forget_before(std::uint64_t time_ns);
  [[nodiscard]] CallSiteId place_of_site(CallSiteId id) const;
  Launch launch_of(const record::StepKernel& kernel, std::uint32_t gpu);
  void add_sampled_counters(std::map<LaunchId, Entry>& rows);
  void replace_rows_by_step();

  Mode mode_;
  bool wants_counters_;
  bool is_live_;
  Reason no_source_;
  bool stopped_ = false;
  record::StepSampled step_samples_;
  Profile profile_;
  std::map<LaunchId, Entry> entries_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> metric_places_;  // By GPU.
  std::map<CallSiteId, CallSiteId> site_places_;
  std::optional<record::StepFound> step_;
  bool has_answer_ = false;
  bool has_passed_over_any_ = false;
  bool has_all_survey_rows_ = false;
  // Of a live view. Each time that half its rows are new, it forgets those from before the last such time.
  std::size_t new_live_rows_ = 0;
  std::uint64_t live_since_ns_ = 0;
  std::map<std::string, Launch> folded_;
  std::vector<TimelineEvent> ranges_;  // They belong to no GPU, and are filed with the process's first.
  std::map<ModuleId, Bytes> cubins_;
  std::uint64_t launched_ = 0;
  std::uint64_t settled_in_run_ = 0;
  std::uint64_t run_ = 0;
};

}  // namespace warpscope::run
