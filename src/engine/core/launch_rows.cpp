#include "engine/core/launch_rows.h"

#include <algorithm>
#include <utility>

#include "sites/call_sites.h"

namespace warpscope {

bool LaunchRows::turn_down_if_paused(const std::string& kernel) {
  const char* flag = paused_by_();
  if (flag != nullptr) selector_.turn_down(kernel, flag);
  return flag != nullptr;
}

bool LaunchRows::expects_launches() const {
  const char* flag = paused_by_();
  return !selector_.exhausted() && (flag == nullptr || flag != kBetweenCollections);
}

bool LaunchRows::rules_out(const std::string& kernel) {
  return turn_down_if_paused(kernel) || selector_.rules_out(kernel);
}

bool LaunchRows::selects(const KernelWork& kernel, const LaunchSite& site) {
  if (turn_down_if_paused(kernel.function->name)) return false;
  return selector_.select(kernel.function->name, kernel.shape, site);
}

LaunchId LaunchRows::add_row(const std::string& kernel, const LaunchShape& shape, const LaunchSite& site,
                             const Reason& if_unmeasured, const Variant& variant) {
  sink_.emit(record::Launched{next_id_, kernel, shape, site, if_unmeasured, variant});
  return next_id_++;
}

LaunchId LaunchRows::add_placed_row(const KernelWork& kernel, const LaunchSite& site, const Reason& if_unmeasured) {
  const LaunchId row = add_row(kernel.function->name, kernel.shape, site, if_unmeasured, variant_of(kernel));
  if (kernel.function->launches_kernels) sink_.emit(record::Remarked{row, Remarks::kIncludesChildren});
  return row;
}

LaunchId LaunchRows::add_row(const KernelWork& kernel, const LaunchSite& site, const Reason& if_unmeasured) {
  LaunchSite placed = site;
  placed.call_site = sites_.of_launch(kernel, site.nvtx);
  return add_placed_row(kernel, placed, if_unmeasured);
}

void LaunchRows::sample_kinds(const std::optional<KindSampling>& sampling) {
  sampler_ = sampling ? std::optional(KindSampler(*sampling)) : std::nullopt;
}

void LaunchRows::give_row(Operation& operation, LaunchSite site) {
  const KernelWork& kernel = *operation.kernel();
  site.call_site = sites_.of_launch(kernel, site.nvtx);
  const KindSampler::Choice choice =
      sampler_ ? sampler_->choose(kernel, site) : KindSampler::Choice{.is_measured = true};
  const LaunchId row =
      add_placed_row(kernel, site, {choice.is_measured ? ReasonCode::kProgramEnded : ReasonCode::kPassedOver});
  (choice.is_measured ? operation.row : operation.passed_over_row) = row;
  if (sampler_) choices_[row] = choice;
}

bool LaunchRows::admit(Submission& submission) {
  if (submission.has_given_rows)
    return std::ranges::any_of(submission.operations, [](const Operation& each) { return each.row.has_value(); });
  if (submission.rows_from_trace) return !paused() && !selector_.exhausted();
  bool any = false;
  for (Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    if (kernel == nullptr || !selects(*kernel, submission.site)) continue;
    give_row(operation, submission.site);
    any = any || operation.row;
  }
  return any;
}

bool LaunchRows::turn_down_if_autotuning(const Submission& submission) {
  const KernelWork* kernel = submission.operations.size() == 1 ? submission.operations.front().kernel() : nullptr;
  if (kernel == nullptr || submission.has_given_rows || paused() || !CallSites::instance().is_in_autotuner())
    return false;
  const std::string& name = kernel->function->name;
  // The kernels with which it clears the cache are C++.
  if (!name.starts_with("_Z") && candidates_.emplace(name, variant_of(*kernel).code, kernel->shape.grid).second)
    return false;
  selector_.turn_down(name, "the autotuner's timing");
  return true;
}

void LaunchRows::withdraw(const Submission& submission) {
  followed_.erase(submission.correlation);
  for (const Operation& operation : submission.operations) {
    if (const std::optional<LaunchId> row = operation.any_row()) sink_.emit(record::Withdrawn{*row});
  }
}

void LaunchRows::miss(std::span<const Operation> operations, const Reason& reason) {
  using enum ReasonCode;
  const bool may_pass = reason.code == kGpuBusy || reason.code == kStreamCapture || reason.code == kNoRoom ||
                        reason.code == kCountersHeldByPeer;
  for (const Operation& operation : operations) {
    if (!operation.row) continue;
    sink_.emit(record::Missed{*operation.row, record::Data::kCounters, reason});
    if (sampler_ && may_pass && choices_.contains(*operation.row)) sampler_->note_miss(choices_.at(*operation.row));
  }
}

void LaunchRows::remark(std::span<const Operation> operations, std::uint32_t remarks) {
  for (const Operation& operation : operations) {
    if (operation.row) sink_.emit(record::Remarked{*operation.row, remarks});
  }
}

Reason LaunchRows::explain(Reason failure) {
  constexpr std::size_t kMostNotices = 8;
  if (is_permanent(failure.code)) unavailable_ = failure;
  if (told_.size() < kMostNotices && told_.insert(failure.text).second) sink_.emit(record::Notice{true, failure.text});
  return failure;
}

void LaunchRows::follow(const Submission& submission) {
  tracer_.set_enabled(true);
  // Nothing says when a graph of unknown content has finished, so the oldest are dropped if the GPU never rests.
  constexpr std::size_t kMostFollowed = 100'000;
  if (followed_.size() >= kMostFollowed) followed_.erase(followed_.begin());
  Followed& followed = followed_[submission.correlation] = {};
  followed.stream = submission.site.stream;
  if (submission.rows_from_trace) {
    followed.site_of_new_rows = submission.site;
    followed.site_of_new_rows->call_site = sites_.of_call(submission.site.nvtx);
    followed.hazard = submission.hazard;
    if (!submission.hides_kernels) return;
    // No filter can be asked about kernels whose names are not known, so this row is always there.
    LaunchSite site = *followed.site_of_new_rows;
    site.origin = Origin::kRange;
    const LaunchId row = add_row("graph with conditional nodes", {}, site, because(ReasonCode::kOpaqueGraph));
    sink_.emit(record::Remarked{row, Remarks::kHidesKernels});
    sink_.emit(record::Missed{row, record::Data::kCounters, because(ReasonCode::kOpaqueGraph)});
    return;
  }
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    Expected expected{kernel != nullptr ? kernel->function : nullptr, operation.any_row(), operation.timing,
                      kernel != nullptr && kernel->shape.block.volume() == 1, submission.is_opaque_copy};
    if (const auto choice = expected.row ? choices_.find(*expected.row) : choices_.end(); choice != choices_.end()) {
      expected.choice = choice->second;
      if (!choice->second.is_measured) choices_.erase(choice);
    }
    followed.by_node.emplace(operation.graph_node, std::move(expected));
    if (kernel != nullptr) sites_.spool_binary(*kernel->function);
  }
}

std::optional<LaunchId> LaunchRows::place(const TraceRecord& record, Followed& followed) {
  const bool is_kernel = record.kind == EventKind::kKernel;
  if (followed.site_of_new_rows) {
    if (!is_kernel || !selector_.select(record.kernel, record.shape, *followed.site_of_new_rows)) return std::nullopt;
    return add_row(record.kernel, record.shape, *followed.site_of_new_rows, followed.hazard);
  }

  const auto fits = [&](const auto& entry) {
    const auto& function = entry.second.function;
    if (!is_kernel || !function) return !is_kernel && !function;
    // The driver may run a kernel of its own within the call. A name can differ by the prefix that -rdc gives it.
    return function->name == record.kernel || (!record.from_graph && record.timing.stream == followed.stream);
  };
  const auto [first, last] = followed.by_node.equal_range(record.graph_node);
  auto match = std::find_if(first, last, fits);
  // Nodes of a child graph are numbered anew when it is instantiated. They are listed in the order that they run in.
  if (match == last) match = std::ranges::find_if(followed.by_node, fits);
  if (match == followed.by_node.end()) return std::nullopt;
  const Expected& expected = match->second;
  if (expected.covers_many) {
    *expected.timing = covering(*expected.timing, record.timing);
    return std::nullopt;
  }
  *expected.timing = record.timing;
  if (sampler_ && expected.choice) sampler_->note_time(*expected.choice, record.timing.duration_ns());
  if (expected.row && expected.has_block_of_one && record.shape.block.volume() > 1)
    sink_.emit(record::Reshaped{*expected.row, record.shape.grid, record.shape.block});
  return followed.by_node.extract(match).mapped().row;
}

// A programmatic dependent launch starts while the kernel before it in its stream still runs, and then waits for it.
void LaunchRows::leave_out_wait_for_predecessor(TraceRecord& record) {
  // Kernels that a kernel launches have no call of their own, and run within their parent.
  if (record.kind != EventKind::kKernel || record.correlation == 0) return;
  std::uint64_t& last_end_ns = last_kernel_end_ns_[{record.context, record.timing.stream}];
  if (record.timing.end_ns <= last_end_ns) return;
  record.timing.start_ns = std::max(record.timing.start_ns, std::exchange(last_end_ns, record.timing.end_ns));
}

void LaunchRows::harvest(bool idle) {
  std::vector<TraceRecord> records = tracer_.drain(idle);
  // The collector's kernels run within the program's calls, and have their correlation.
  std::erase_if(records, [](const TraceRecord& record) { return record.kernel.starts_with(kOwnKernelPrefix); });
  const auto start_of = [](const TraceRecord& record) { return record.timing.start_ns; };
  if (!std::ranges::is_sorted(records, {}, start_of)) std::ranges::stable_sort(records, {}, start_of);
  std::vector<std::optional<LaunchId>> rows;
  std::vector<Record> timings;
  timings.reserve(records.size());
  for (TraceRecord& record : records) {
    leave_out_wait_for_predecessor(record);
    const auto followed = followed_.find(record.correlation);
    std::optional<LaunchId>& row = rows.emplace_back();
    record.followed = followed != followed_.end();
    if (record.followed) {
      row = place(record, followed->second);
      if (followed->second.by_node.empty() && !followed->second.site_of_new_rows) followed_.erase(followed);
    }
    if (row) timings.emplace_back(record::Timed{*row, record.timing});
  }
  sink_.emit_all(timings);
  for (std::size_t index = 0; observer_ && index < records.size(); ++index) observer_(records[index], rows[index]);
  if (idle) followed_.clear();
}

void LaunchRows::stop_tracing() {
  harvest(true);
  tracer_.set_enabled(false);
}

void LaunchRows::flush_tally() {
  const std::optional<record::Tally> tally = selector_.take_tally();
  if (tally) sink_.emit(*tally);
  const std::string shortfall = next_id_ > 0 || sites_.has_spooled_any() ? CallSites::instance().shortfall() : "";
  if (!shortfall.empty() && told_.insert(shortfall).second) sink_.emit(record::Notice{false, shortfall});
}

}  // namespace warpscope
