#include "engine/advise/traced_graphs.h"

#include <utility>

#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {

Work work_in(const TraceRecord& record) {
  if (record.kind == EventKind::kFill) return FillWork{.width = record.bytes};
  if (record.kind != EventKind::kKernel) {
    return CopyWork{.to = {.on_host = record.kind == EventKind::kDownload},
                    .from = {.on_host = record.kind == EventKind::kUpload},
                    .width_bytes = record.bytes};
  }
  const ReasonCode hazard = is_collective(record.kernel) ? ReasonCode::kCollective : ReasonCode::kLateStart;
  return KernelWork{std::make_shared<KernelFunction>(KernelFunction{.name = record.kernel, .hazard = because(hazard)}),
                    record.shape};
}

}  // namespace

TracedGraphs::TracedGraphs(const ModeEnvironment& env) : env_(env) {
  env.rows.observe([this](const TraceRecord& record, std::optional<LaunchId> /*row*/) { add(record); });
}

void TracedGraphs::add(const TraceRecord& record) {
  if (const auto graph = awaited_.find(record.correlation); graph != awaited_.end())
    graphs_.at(graph->second).operations.push_back({work_in(record), record.graph_node});
}

bool TracedGraphs::describe(Gate::Lock& lock, Submission& submission) {
  const auto [entry, is_new] = graphs_.try_emplace(submission.unseen_graph);
  Graph& graph = entry->second;
  if (is_new) {
    awaited_[submission.correlation] = submission.unseen_graph;
    env_.rows.follow(submission);
    return false;
  }
  if (!graph.is_complete) {
    // The trace has all of that launch only once the GPU has come to rest.
    if (!env_.idle.settle(lock, nullptr)) return false;
    env_.rows.harvest(true);
    for (const auto& [correlation, handle] : std::exchange(awaited_, {})) graphs_.at(handle).is_complete = true;
  }
  for (const Operation& operation : graph.operations)
    submission.operations.push_back({operation.work, operation.graph_node});
  submission.rows_from_trace = graph.operations.empty();
  return true;
}

}  // namespace warpscope
