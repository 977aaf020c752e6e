#pragma once

#include <unordered_map>

#include "model/plan.h"
#include "model/records.h"
#include "select/nvtx_filter.h"

namespace warpscope {

// Decides which launches to profile, and counts what it turns down. Not thread-safe.
class Selector {
 public:
  // Throws UsageError if a filter is malformed.
  explicit Selector(const LaunchFilters& filters);

  // Call once for each launch, in order.
  bool select(const std::string& kernel, const LaunchShape& shape, const LaunchSite& site);
  // Stands in for `select` if it returns true: the kernel's name or the count so far turns the launch down.
  bool rules_out(const std::string& kernel);
  // For a range: only the device, -s and -c apply.
  bool select_range(const LaunchSite& site);
  // Counts a launch that something other than a filter turned down.
  void turn_down(const std::string& kernel, const char* flag);

  [[nodiscard]] bool passes_name(const std::string& kernel) { return known(kernel).removed_by == nullptr; }
  [[nodiscard]] bool passes_nvtx(const NvtxStack& stack) const;
  [[nodiscard]] bool goes_by_name_alone() const;
  // Whether -c rules out every later launch.
  [[nodiscard]] bool exhausted() const;
  // A new collection counts from 0 again, for -s, -c, --kernel-id and --top.
  void restart_counts();

  // The totals, if they have changed since the last call.
  std::optional<record::Tally> take_tally();

 private:
  // CTX:STREAM:[regex:]NAME:N, where an empty field matches everything.
  struct KernelId {
    std::optional<Pattern> context;
    std::optional<Pattern> stream;
    std::optional<Pattern> name;
    std::optional<Pattern> invocation;
  };
  struct Kernel {
    const char* removed_by = nullptr;
    std::uint64_t invocations = 0;
  };

  static KernelId parse_kernel_id(std::string_view text);
  Kernel& known(const std::string& kernel);
  const char* removing_flag(const std::string& kernel, const LaunchShape& shape, const LaunchSite& site);
  const char* count_against_limits(const std::string& group);
  bool is_chosen(const std::string& kernel, const LaunchShape& shape);
  [[nodiscard]] bool passes_device(const LaunchSite& site) const;
  bool note(const char* removed_by);

  LaunchFilters filters_;
  std::vector<Pattern> names_;
  std::vector<Pattern> excluded_;
  KernelId id_;
  std::vector<NvtxFilter> nvtx_include_;
  std::vector<NvtxFilter> nvtx_exclude_;
  std::map<KernelOnGrid, std::uint64_t> seen_of_chosen_;
  std::uint64_t chosen_left_;

  std::unordered_map<std::string, Kernel> kernels_;
  std::unordered_map<std::string, std::uint64_t> passed_;  // By the group that --filter-mode counts in.
  record::Tally tally_;
  bool tally_changed_ = false;
};

}  // namespace warpscope
