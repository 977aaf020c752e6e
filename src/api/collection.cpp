#include "api/collection.h"

#include <fmt/format.h>

#include "api/attachment.h"
#include "api/ceilings.h"
#include "nvidia/machine.h"
#include "run/host_lines.h"
#include "run/symbolize.h"

namespace warpscope::api {
namespace {

void warn_of_unmeasured(const Profile& profile, Observer& observer) {
  const auto lacks_counters = [](const Launch& launch) { return launch.not_measured && !launch.stand_in; };
  const auto first = std::ranges::find_if(profile.launches, lacks_counters);
  if (const auto stood_for = std::ranges::count(profile.launches, ReasonCode::kHasStandIn,
                                                [](const Launch& launch) { return launch.not_measured.code; });
      stood_for > 0) {
    observer.status(fmt::format(
        "{} of {} launches were only timed, since another of their kind was measured. --all-launches measures each",
        stood_for, profile.launches.size()));
  }
  if (first == profile.launches.end()) return;
  observer.warning(fmt::format("{} of {} launches lack counters. For the first, {}: {}",
                               std::ranges::count_if(profile.launches, lacks_counters), profile.launches.size(),
                               profile.names_of(*first).function, first->not_measured.text));
}

}  // namespace

bool has_driver(Observer& observer) {
  try {
    nvidia::driver_version();
    return true;
  } catch (const Error& error) {
    observer.error(error.what());
    return false;
  }
}

int collect(Plan plan, const RunOptions& options, Observer& observer, const run::Supervisor::Delivery& deliver) {
  if (options.attachment != nullptr)
    return options.attachment->record(std::move(plan), options.schedule, observer, deliver);
  if (options.caller) return run::follow_caller(plan, *options.caller, observer, deliver);
  return run::Supervisor(std::move(plan),
                         {.command = options.command, .output_to_errors = options.program_output_to_errors},
                         options.schedule, options.installation.collector(), observer)
      .run(deliver);
}

void complete(Profile& profile, const std::filesystem::path& scratch, const RunOptions& options, Observer& observer) {
  const std::size_t notices_told = profile.notices.size();
  run::symbolize(profile, scratch);
  run::HostLines(scratch).look_up(profile);
  if (options.keeps_source_text) run::attach_sources(profile);
  profile.may_share_sources = options.keeps_source_text;
  for (const record::Notice& notice : std::span(profile.notices).subspan(notices_told)) observer.warning(notice.text);
  for (Gpu& gpu : profile.gpus) gpu.ceilings = saved_ceilings(gpu.info);
  profile.count_namesakes();
  if (profile.steps.empty()) warn_of_unmeasured(profile, observer);  // A step's answer says so itself.
}

}  // namespace warpscope::api
