#pragma once

#include "engine/core/mode_environment.h"

namespace warpscope {

// The driver cannot list the nodes of a graph that was built before the collector came. So one launch of such a graph
// is traced, and what the trace shows then stands for its nodes. They have no arguments, and can never be replayed.
// Needs the gate's lock.
class TracedGraphs {
 public:
  explicit TracedGraphs(const ModeEnvironment& env);

  // Gives a launch of such a graph its operations, if they are known by now. Otherwise it has the launch traced, and
  // returns false.
  bool describe(Gate::Lock& lock, Submission& submission);

 private:
  struct Graph {
    std::vector<Operation> operations;
    bool is_complete = false;
  };

  void add(const TraceRecord& record);

  ModeEnvironment env_;
  std::map<Handle, Graph> graphs_;
  std::map<std::uint32_t, Handle> awaited_;  // By correlation.
};

}  // namespace warpscope
