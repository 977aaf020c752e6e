#pragma once

#include <cstdint>
#include <string>

#include "base/error.h"

namespace warpscope {

// Why a launch lacks counters, source data or time series. Stored in reports: never renumber.
enum class ReasonCode : std::uint8_t {
  kNone = 0,
  kFailure = 1,  // Something went wrong that has no code of its own. The text says what.
  kProgramEnded = 2,
  kProfilingStopped = 3,
  kContextLost = 4,
  kNoRoom = 5,

  // The machine.
  kCountersDenied = 10,
  kCountersHeldByTool = 11,
  kCountersHeldByPeer = 12,
  kCountersUnsupported = 13,

  // What the program was doing at the time.
  kGpuBusy = 20,
  kStreamCapture = 21,
  kHostChanged = 22,  // Only in reports of format 1.
  kTraceIncomplete = 23,

  // What the launch does.
  kCollective = 30,
  kSharedMemory = 31,
  kSystemMemory = 32,
  kWaitsForPeer = 33,
  kWaitsForHost = 34,
  kMayWait = 35,
  kDeviceHeap = 36,
  kUnknownVariables = 37,
  kLaunchesGraphs = 38,
  kDeprecatedLaunch = 39,
  kUsesTextures = 40,
  kUnseenCalls = 41,
  kUnknownAttribute = 42,
  kGreenContext = 43,
  kLateStart = 44,

  // Its graph or range.
  kOpaqueGraph = 50,
  kGraphNotReplayable = 51,
  kUpload = 52,
  kInGraph = 53,
  kHostMemoryInRange = 54,
  kRangeNotRecordable = 55,
  kRangeOutlivedContext = 56,
  kDependsOnOrder = 57,

  // The modes that take their passes from the program's own runs or steps.
  kUnmatchedRun = 60,
  kUnmatchedRange = 61,
  kTooFewSteps = 62,
  kOnlyKernelMode = 63,
  kNotAmongKinds = 64,

  // A run that measures one launch of each kind.
  kPassedOver = 65,
  kHasStandIn = 66,

  // Sampling.
  kSamplesLost = 70,
  kSamplesUnread = 71,
  kBetweenSamples = 72,
  kNoInstructionCounts = 73,

  // The replay on copies.
  kRunnerFailed = 80,
  kHiddenPointer = 81,
  kAfterFaultOnCopies = 82,
};

// Decisions go by the code. The text is for people, and may name details.
struct Reason {
  ReasonCode code = ReasonCode::kNone;
  std::string text;

  explicit operator bool() const { return code != ReasonCode::kNone; }
  bool operator==(const Reason&) const = default;
};

// A reason in its usual words.
Reason because(ReasonCode code);

// The same reason for a kernel in a graph, which `step` and `application` cannot see into.
Reason within_graph(Reason reason);

// Whether it means that this process can have no counters, now or later.
constexpr bool is_permanent(ReasonCode code) {
  return code == ReasonCode::kCountersDenied || code == ReasonCode::kCountersUnsupported;
}

// A failure that has a code of its own.
class MeasurementError : public Error {
 public:
  explicit MeasurementError(const Reason& reason) : Error(reason.text), code_(reason.code) {}
  [[nodiscard]] ReasonCode code() const { return code_; }

 private:
  ReasonCode code_;
};

// The exception that is being handled, whatever its type. Call it only from a catch block.
Reason current_failure();

}  // namespace warpscope
