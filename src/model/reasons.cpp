#include "model/reasons.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace warpscope {
namespace {

using enum ReasonCode;

// A code that is not here always comes with details.
constexpr std::pair<ReasonCode, const char*> kUsualWords[] = {
    {kProgramEnded, "the program ended before this launch was replayed"},
    {kProfilingStopped, "profiling stopped before it was measured"},
    {kNoRoom, "there is no room for a copy of its memory; --replay-mode application measures it"},
    {kCountersHeldByPeer,
     "another process of this run kept the GPU's counters. Profile one with --target-processes-filter"},
    {kGpuBusy,
     "the GPU did not go idle, so a kernel may be waiting for the host or for a later launch; --replay-mode app-range "
     "measures such work"},
    {kStreamCapture, "another stream was being captured into a graph, which a replay would break"},
    {kTraceIncomplete,
     "the activity trace lost records, so kernels that wait for each other could not be told from the rest"},
    {kCollective, "it communicates with other GPUs, which would not replay with it; --replay-mode step measures it"},
    {kSharedMemory,
     "it uses memory shared with another process or GPU, which would not replay with it; --replay-mode step measures "
     "it"},
    {kSystemMemory,
     "it may reach ordinary host memory, which this GPU can write and a replay must not; --replay-mode application "
     "measures it"},
    {kWaitsForPeer,
     "it waits for, or is awaited by, work on another stream; --replay-mode range or app-range measures them together"},
    {kWaitsForHost,
     "it did not finish on a copy of its host memory, so it may wait for the host; --replay-mode app-range measures "
     "it"},
    {kMayWait,
     "it may wait for the host or for a later launch, which measuring it alone would hang; --replay-mode app-range "
     "measures such work"},
    {kDeviceHeap, "the device heap is in use and cannot be restored; --replay-mode application measures it"},
    {kUnknownVariables, "its cubin was not seen, so its variables are unknown; --replay-mode application measures it"},
    {kUsesTextures,
     "it cannot be replayed in place, and a copy would lack its textures or surfaces; --replay-mode application "
     "measures it"},
    {kUnknownAttribute,
     "it has a launch attribute that is newer than this build; --replay-mode application measures it"},
    {kDependsOnOrder,
     "the host reads results within the range, and a replay gave other results than the program's own run; "
     "--replay-mode app-range measures it"},
    {kGreenContext,
     "it runs in a green context, whose kernels warpscope does not replay; survey gives its time and sampled counters"},
    {kLateStart, "nothing is replayed in a process that was already running"},
    {kLaunchesGraphs, "it launches or edits graphs from the GPU; --replay-mode app-range measures it"},
    {kDeprecatedLaunch, "it was launched by a deprecated call; --replay-mode app-range measures it"},
    {kOpaqueGraph, "its graph has nodes that are chosen or changed on the GPU; --replay-mode app-range measures it"},
    {kUpload,
     "its graph uploads more than can be recorded, or pointers to host memory; --replay-mode app-range measures it"},
    {kInGraph, "it is part of a graph, which this mode cannot see into; --replay-mode kernel measures it"},
    {kHostMemoryInRange,
     "its range or graph uses pinned or managed memory, which the host may change within it; --replay-mode app-range "
     "measures it"},
    {kRangeNotRecordable, "the range spans contexts, or uploads more than 64 MiB; --replay-mode app-range measures it"},
    {kRangeOutlivedContext,
     "the program destroyed the range's context and went on launching, and a pass cannot outlive its context. Mark a "
     "range on each side of that"},
    {kUnmatchedRun, "it did not match between the runs of the program by name, shape and order, so passes are missing"},
    {kUnmatchedRange, "it did not match between the runs of the program by name and order, so passes are missing"},
    {kTooFewSteps,
     "it did not appear in enough steps for all passes; run more steps that are alike, or collect fewer metrics"},
    {kOnlyKernelMode, "only --replay-mode kernel collects it"},
    {kNotAmongKinds, "no launch of its kind was measured; run more steps, or use --top"},
    {kPassedOver, "no launch of its kind and duration was measured; --all-launches measures it"},
    {kHasStandIn, "another launch of its kind was measured in its place"},
    {kSamplesLost, "its samples were lost while the sampler caught up"},
    {kSamplesUnread, "the program ended before its samples were read"},
    {kBetweenSamples, "it ran between two samples of the timer"},
    {kNoInstructionCounts, "CUPTI gave no instruction counts for it"},
    {kHiddenPointer,
     "it faulted on copies of the memory that it was seen to use, so it may hide a pointer to pinned or shared memory; "
     "--replay-mode application measures it"},
    {kAfterFaultOnCopies,
     "an earlier launch could not be replayed on copies, so its inputs were not known; --replay-mode application "
     "measures it"},
};

}  // namespace

Reason because(ReasonCode code) {
  const auto* const found = std::ranges::find(kUsualWords, code, [](const auto& entry) { return entry.first; });
  return {code, found != std::end(kUsualWords) ? found->second : ""};
}

Reason within_graph(Reason reason) {
  for (const char* flag : {"--replay-mode step", "--replay-mode application"})
    boost::replace_all(reason.text, flag, "--replay-mode app-range");
  return reason;
}

Reason current_failure() {
  try {
    throw;
  } catch (const MeasurementError& error) {
    return {error.code(), error.what()};
  } catch (const std::bad_alloc&) {
    return {kFailure, "the host ran out of memory; collect fewer metrics"};
  } catch (const std::exception& error) {
    return {kFailure, error.what()};
  } catch (...) {
    return {kFailure, "an exception of an unknown type was thrown"};
  }
}

}  // namespace warpscope
