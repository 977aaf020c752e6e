#include "api/run.h"

#include <fmt/format.h>

#include <span>

#include "analysis/step/top_kernels.h"
#include "api/ceilings.h"
#include "api/request.h"
#include "nvidia/machine.h"
#include "run/host_lines.h"
#include "run/supervisor.h"
#include "run/symbolize.h"  // attach_sources

namespace warpscope::api {
namespace {
namespace fs = std::filesystem;

run::Supervisor supervise(Plan plan, const RunOptions& options, Observer& observer) {
  return {std::move(plan),
          {.command = options.command, .output_to_errors = options.program_output_to_errors},
          options.schedule,
          options.installation.collector(),
          observer};
}

// With no metrics, a run only traces. Returns its exit status.
int rank_kernels(Plan plan, const RunOptions& options, Observer& observer, Profile& ranking) {
  observer.status("Running the program once to rank its kernels");
  plan.mode = Mode::kKernel;
  plan.metrics = {};
  plan.nvtx_marks_regions = false;
  return supervise(std::move(plan), options, observer)
      .run([&](std::map<Variables, Profile>& profiles, const fs::path&) {
        for (auto& [variables, profile] : profiles) ranking.append(std::move(profile));
      });
}

void warn_of_unmeasured(const Profile& profile, Observer& observer) {
  const auto lacks_counters = [](const Launch& launch) { return static_cast<bool>(launch.not_measured); };
  const auto first = std::ranges::find_if(profile.launches, lacks_counters);
  if (first == profile.launches.end()) return;
  observer.warning(fmt::format("{} of {} launches lack counters. For the first, {}: {}",
                               std::ranges::count_if(profile.launches, lacks_counters), profile.launches.size(),
                               profile.names_of(*first).function, first->not_measured.text));
}

// Adds what the launcher knows, and the collector does not.
void complete(Profile& profile, const fs::path& scratch, const RunOptions& options, Observer& observer) {
  const std::size_t notices_told = profile.notices.size();
  run::symbolize(profile, scratch);
  run::look_up_host_lines(profile, scratch);
  if (options.keeps_source_text) attach_sources(profile);
  for (const record::Notice& notice : std::span(profile.notices).subspan(notices_told)) observer.warning(notice.text);
  for (Gpu& gpu : profile.gpus) gpu.ceilings = saved_ceilings(gpu.info);
  profile.count_namesakes();
  if (profile.steps.empty()) warn_of_unmeasured(profile, observer);  // A step's answer says so itself.
}

bool has_driver(Observer& observer) {
  try {
    nvidia::driver_version();
    return true;
  } catch (const Error& error) {
    observer.error(error.what());
    return false;
  }
}
}  // namespace
int run_program(const RunOptions& options, Observer& observer, const Delivery& deliver) {
  Request request = request_of(options);
  // With no driver the program still runs: it may be a wrapper that brings one with it.
  bool could_collect = has_driver(observer);

  std::optional<TopKernels> top;
  if (options.top) {
    Profile ranking = options.ranking.value_or(Profile{});
    const int status = options.ranking ? 0 : rank_kernels(request.plan, options, observer, ranking);
    if (status != 0) return status;
    top.emplace(ranking, *options.top);
    if (top->empty()) throw Error("--top found no kernel to measure");
    top->narrow(request.plan.filters);
  }

  const int status = supervise(request.plan, options, observer)
                         .run([&](std::map<Variables, Profile>& profiles, const fs::path& scratch) {
                           could_collect = true;
                           for (auto& [variables, profile] : profiles) {
                             profile.settings = request.settings;
                             if (top) top->weigh(profile);
                             complete(profile, scratch, options, observer);
                             deliver(std::move(profile), variables);
                           }
                         });
  return status == 0 && !could_collect ? 1 : status;
}

}  // namespace warpscope::api
