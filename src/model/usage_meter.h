#pragma once

#include <optional>
#include <set>

#include "model/timeline.h"

namespace warpscope {

// Works out a GPU's usage from its work, in memory that does not grow with the length of the run.
class UsageMeter {
 public:
  // Work is reported as it ends, so this much of it waits to be put in order of its start.
  static constexpr std::size_t kMostWaiting = 20'000;

  // How long the collector held up the call that submitted some work, and when it let the call go on.
  struct Delay {
    std::uint64_t length_ns;
    std::uint64_t ended_ns;
  };

  // `kernel` is empty for other work.
  void add(EventKind kind, std::uint64_t start_ns, std::uint64_t end_ns, const std::string& kernel, bool is_selected,
           Delay delay = {});
  void add_own_pause(std::uint64_t start_ns, std::uint64_t end_ns) { pauses_.emplace_back(start_ns, end_ns); }
  void note_missed_work() { misses_work_ = true; }

  // Nothing until there has been selected work.
  [[nodiscard]] std::optional<GpuUsage> total();

 private:
  struct Work {
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;
    const std::string* name = nullptr;
    EventKind kind = EventKind::kKernel;
    bool is_selected = false;
    Delay delay{};
  };

  // The time that some intervals cover, given in order of their start.
  struct Cover {
    std::uint64_t total_ns = 0;
    std::uint64_t until_ns = 0;

    void add(const Work& work);
  };

  struct Tally {
    std::optional<std::uint64_t> first_ns;
    const std::string* last_to_end = nullptr;
    Cover all;
    Cover kernels;
    Cover copies;
    Cover kernels_and_copies;
    std::uint64_t idle_ns = 0;
    std::vector<GpuUsage::Gap> gaps;
  };

  // All work in order of its start, as far as it has been counted.
  struct Tallies {
    Tally running;
    std::optional<Tally> at_last_selected;  // Set if other work has followed that.
  };

  void count(const Work& work, Tallies& into) const;
  void count_gap_before(const Work& work, Tally& running) const;

  std::set<std::string> names_;
  std::vector<Work> waiting_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> pauses_;
  Tallies counted_;

  bool misses_work_ = false;
};

}  // namespace warpscope
