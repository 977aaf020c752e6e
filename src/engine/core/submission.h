#pragma once

#include <algorithm>

#include "engine/core/device.h"

namespace warpscope {

// One driver call that submits work: a launch, a fill, a copy, or a graph of them in dependency order. It lives from
// the call's entry to its exit.
struct Submission {
  Device* device = nullptr;
  std::uint32_t correlation = 0;
  Handle stream = 0;
  LaunchSite site;
  std::vector<Operation> operations;
  Reason hazard;                 // Why it cannot be replayed, if the driver call alone shows that.
  bool rows_from_trace = false;  // Which kernels it runs is decided on the GPU.
  bool hides_kernels = false;    // The trace does not show them either.
  Handle unseen_graph = 0;       // Set for a graph that was built before the collector came.
  bool runs_host_code = false;
  std::uint64_t allocated_bytes = 0;  // By a graph's allocation nodes, or by the driver for threads' stacks.
  bool is_opaque_copy = false;        // Its one operation stands for copies that were not read.
  bool has_given_rows = false;        // The mode has chosen which launches get rows, and the filters are not asked.

  Clock::time_point arrived_at;  // When the call's entry, and later its exit, reached the collector.

  // Set by the recorder: copies to issue on the call's stream before the call itself, and the window to join.
  std::vector<CopyWork> stagings;
  bool staging_failed = false;
  std::optional<std::uint64_t> window;

  [[nodiscard]] bool is_graph() const { return site.origin == Origin::kGraph; }
  [[nodiscard]] bool has_kernel() const {
    return rows_from_trace ||
           std::ranges::any_of(operations, [](const Operation& operation) { return operation.kernel() != nullptr; });
  }
  [[nodiscard]] bool has_passed_over_launch() const {
    return std::ranges::any_of(operations,
                               [](const Operation& operation) { return operation.passed_over_row.has_value(); });
  }
  [[nodiscard]] bool has_collective() const {
    return std::ranges::any_of(operations, [](const Operation& operation) {
      return operation.kernel() != nullptr && operation.kernel()->function->hazard.code == ReasonCode::kCollective;
    });
  }
  // What rules out any replay of it, in place or on copies.
  [[nodiscard]] Reason own_hazard() const {
    if (hazard) return hazard;
    for (const Operation& operation : operations) {
      const KernelWork* kernel = operation.kernel();
      if (kernel == nullptr) continue;
      if (kernel->function->hazard) return kernel->function->hazard;
      if (kernel->function->uses_heap) return because(ReasonCode::kDeviceHeap);
      if (kernel->has_unknown_attribute) return because(ReasonCode::kUnknownAttribute);
    }
    return {};
  }
  [[nodiscard]] bool launches_kernels() const {
    return std::ranges::any_of(operations, [](const Operation& operation) {
      return operation.kernel() != nullptr && operation.kernel()->function->launches_kernels;
    });
  }
  [[nodiscard]] bool uses_heap() const {
    return std::ranges::any_of(operations, [](const Operation& operation) {
      return operation.kernel() != nullptr && operation.kernel()->function->uses_heap;
    });
  }
};

}  // namespace warpscope
