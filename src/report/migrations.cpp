#include "report/migrations.h"

#include "model/command_names.h"
#include "model/frameworks/framework.h"
#include "model/usage_meter.h"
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

// Format 1 has only the rows to tell a GPU's usage by. Those that stand for many launches have no place in time.
std::optional<GpuUsage> usage_from_rows(const Profile& profile, std::uint32_t gpu) {
  UsageMeter meter;
  for (const Launch& launch : profile.launches) {
    if (launch.gpu != gpu || !launch.timing) continue;
    if (launch.total_ns) {
      meter.note_missed_work();
    } else {
      meter.add(EventKind::kKernel, launch.timing->start_ns, launch.timing->end_ns, profile.names_of(launch).mangled,
                true);
    }
  }
  for (const TimelineEvent& event : profile.gpus[gpu].events) {
    if (!is_on_host(event.kind)) meter.add(event.kind, event.start_ns, event.end_ns, "", true);
  }
  const auto leaves_out_kernels = [](const std::string& flag) {
    return flag == "--kernel-name" || flag == "--exclude-kernel" || flag == "--kernel-id";
  };
  if (std::ranges::any_of(profile.settings.selecting_flags, leaves_out_kernels)) meter.note_missed_work();
  return meter.total();
}

// Format 2 gives each reason a code, stores a survey's usage, and keeps no arguments of the command.
void migrate_from_1(Profile& profile) {
  for (Launch& launch : profile.launches) {
    for (Reason* reason : {&launch.not_measured, &launch.no_source, &launch.no_series})
      reason->code = code_of(reason->text);
  }
  Settings& settings = profile.settings;
  for (std::uint32_t gpu = 0; gpu < profile.gpus.size() && settings.mode == Mode::kSurvey; ++gpu)
    profile.gpus[gpu].usage = usage_from_rows(profile, gpu);
  settings.command_of_format_1 = settings.command;
  settings.command = names_in_command(settings.command, is_script_name);
}

// Format 3 adds a checksum, the binary of each kernel, live registers, stand-ins, watched steps and the host's side of
// a survey. None can be made up, and all code does without them. What the host was doing at a sample follows from its
// frames.
void migrate_from_2(Profile& profile) {
  for (const Step& step : profile.steps) {
    for (const StepCall& call : step.calls) {
      CallSite& sampled = profile.call_sites[call.host_work];
      if (call.host_work != 0) sampled.activity = activity_in(sampled.frames);
    }
  }
}

constexpr void (*kMigrations[])(Profile&) = {migrate_from_1, migrate_from_2};
static_assert(std::size(kMigrations) == kFormatVersion - 1, "every earlier format needs its migration");

}  // namespace

void migrate(Profile& profile, std::int64_t from_version) {
  for (std::int64_t version = from_version; version < kFormatVersion; ++version) kMigrations[version - 1](profile);
}

}  // namespace warpscope::report
