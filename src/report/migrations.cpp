#include "report/migrations.h"

#include "report/report.h"

namespace warpscope::report {
namespace {

using enum ReasonCode;

// Words that tell apart the reasons that format 1 stored. They belong to that format, and never change.
constexpr std::pair<std::string_view, ReasonCode> kWordsOfFormat1[] = {
    {"before this launch was replayed", kProgramEnded},
    {"the context was lost", kContextLost},
    {"no room for a snapshot", kNoRoom},
    {"ERR_NVGPUCTRPERM", kCountersDenied},
    {"another tool holds", kCountersHeldByTool},
    {"another process of this run kept", kCountersHeldByPeer},
    {"CUPTI cannot use this driver", kCountersUnsupported},
    {"offers no counters", kCountersUnsupported},
    {"does not know the GPU", kCountersUnsupported},
    {"is not supported for counters", kCountersUnsupported},
    {"did not go idle", kGpuBusy},
    {"being captured into a graph", kStreamCapture},
    {"the host had to be let", kHostChanged},
    {"communicates with other GPUs", kCollective},
    {"memory shared with another process", kSharedMemory},
    {"given ordinary host memory", kSystemMemory},
    {"is awaited by", kWaitsForPeer},
    {"while the host was held", kWaitsForHost},
    {"measuring it alone would hang", kMayWait},
    {"the device heap", kDeviceHeap},
    {"its cubin was not seen", kUnknownVariables},
    {"its module's variable", kUnknownVariables},
    {"launches or edits graphs", kLaunchesGraphs},
    {"by a deprecated call", kDeprecatedLaunch},
    {"chosen or changed on the GPU", kOpaqueGraph},
    {"allocates or frees memory", kGraphNotReplayable},
    {"uploads after a download", kGraphNotReplayable},
    {"uploads more than can be recorded", kUpload},
    {"this mode cannot see into", kInGraph},
    {"the host may change within it", kHostMemoryInRange},
    {"the range spans contexts", kRangeNotRecordable},
    {"the range contains", kRangeNotRecordable},
    {"by name, shape and order", kUnmatchedRun},
    {"by name and order", kUnmatchedRange},
    {"enough steps", kTooFewSteps},
    {"only --replay-mode kernel", kOnlyKernelMode},
    {"while the sampler caught up", kSamplesLost},
    {"before its samples were read", kSamplesUnread},
    {"between two samples", kBetweenSamples},
    {"no instruction counts", kNoInstructionCounts},
};

ReasonCode code_of(std::string_view text) {
  if (text.empty()) return kNone;
  for (const auto& [words, code] : kWordsOfFormat1) {
    if (text.find(words) != std::string_view::npos) return code;
  }
  return kFailure;
}

// Format 2 gives each reason a code.
void migrate_from_1(Profile& profile) {
  for (Launch& launch : profile.launches) {
    for (Reason* reason : {&launch.not_measured, &launch.no_source, &launch.no_series})
      reason->code = code_of(reason->text);
  }
}

constexpr void (*kMigrations[])(Profile&) = {migrate_from_1};
static_assert(std::size(kMigrations) == kFormatVersion - 1, "every earlier format needs its migration");

}  // namespace

void migrate(Profile& profile, std::int64_t from_version) {
  for (std::int64_t version = from_version; version < kFormatVersion; ++version) kMigrations[version - 1](profile);
}

}  // namespace warpscope::report
