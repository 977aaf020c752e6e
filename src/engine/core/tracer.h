#pragma once

#include "base/basics.h"
#include "model/launch.h"
#include "model/timeline.h"

namespace warpscope {

struct TraceRecord {
  EventKind kind = EventKind::kKernel;
  std::uint32_t correlation = 0;  // Identifies the driver call.
  std::uint32_t graph_node = 0;
  bool from_graph = false;
  bool followed = false;  // Set by LaunchRows: its call was one that we asked to have timed.
  std::uint32_t device = 0;
  std::uint32_t context = 0;
  std::string kernel;
  LaunchShape shape;
  std::uint64_t bytes = 0;
  Timing timing;
};

// What following the program's calls has cost its threads so far.
struct CallbackCost {
  std::uint64_t calls = 0;
  Duration time{};
};

// The process's activity trace. Thread-safe.
class Tracer {
 public:
  virtual ~Tracer() = default;
  virtual void set_enabled(bool enabled) = 0;
  // What has finished since the last call. With `idle`, that is everything traced so far.
  virtual std::vector<TraceRecord> drain(bool idle) = 0;
  // How many records have been lost since the last call.
  virtual std::uint64_t take_dropped() = 0;
  // The clock that the records' times are on.
  [[nodiscard]] virtual std::uint64_t now_ns() const = 0;
  [[nodiscard]] virtual CallbackCost callback_cost() const = 0;
};

}  // namespace warpscope
