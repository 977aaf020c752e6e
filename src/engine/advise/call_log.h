#pragma once

#include "engine/core/work.h"
#include "model/loop_finder.h"
#include "model/records.h"

namespace warpscope {

// The program's calls over some steps. Needs the gate's lock.
class CallLog {
 public:
  struct Entry {
    StepCall call;
    Event event;
    std::uint64_t number = 0;  // Counts up over all logs of the process.
    std::uint32_t correlation = 0;
    std::uint64_t outside_before_ns = 0;
    std::shared_ptr<std::optional<Timing>> timing;  // Null for a call that is no work. The trace fills it in.
    std::uint32_t device = 0;

    // Of a kernel.
    std::shared_ptr<const KernelFunction> function;
    record::StepKernel kernel;
    std::vector<std::uint64_t> writers;  // The numbers of the work whose results it reads, as PyTorch tells them.
    std::vector<Address> pointers;
  };

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  Entry& add(Entry entry);
  // The driver has returned from a call.
  void end_call(std::uint32_t correlation, std::uint64_t time_ns, bool succeeded);
  void add_outside(std::uint64_t start_ns, std::uint64_t end_ns);
  void clear();

  // The work that the trace has timed, and for each piece its place among the entries.
  [[nodiscard]] std::pair<std::vector<Event>, std::vector<std::size_t>> events() const;

  // The entries from `first` up to `next`, which begins the following step or is past the end.
  [[nodiscard]] record::StepFound step_from(std::size_t first, std::size_t next) const;
  // The one of median length among the steps that begin at these entries. The last of them is not complete.
  [[nodiscard]] std::pair<std::size_t, std::size_t> typical_among(std::span<const std::size_t> starts) const;
  // All of those that are complete.
  [[nodiscard]] std::vector<Step> steps_among(std::span<const std::size_t> starts) const;
  // Where each of the user's marked regions begins. Unless the last is still open, the end of the log follows them.
  [[nodiscard]] std::vector<std::size_t> marked_starts(bool is_last_open) const;

 private:
  // That of an entry, or for the end of the log that at which its last work ended.
  [[nodiscard]] std::uint64_t time_at(std::size_t place) const;

  std::vector<Entry> entries_;
  std::uint64_t outside_ns_ = 0;
};

// Gives the calls of a timed step what a later one found out about them: their operators, what they read, and their
// counters. `timed` are the entries that the step was made from.
void add_descriptions(record::StepFound& found, std::span<const CallLog::Entry> timed,
                      std::span<const CallLog::Entry> described);

}  // namespace warpscope
