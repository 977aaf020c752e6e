#include "api/run.h"

#include "analysis/totals/top_kernels.h"
#include "api/collection.h"
#include "api/request.h"
#include "run/symbolize.h"  // attach_sources

namespace warpscope::api {
namespace {
namespace fs = std::filesystem;

// With no metrics, a run only traces. Returns its exit status.
int rank_kernels(Plan plan, const RunOptions& options, Observer& observer, Profile& ranking) {
  observer.status("Running the program once to rank its kernels");
  plan.mode = Mode::kKernel;
  plan.metrics = {};
  plan.nvtx_marks_regions = false;
  return collect(std::move(plan), options, observer, [&](std::map<Variables, Profile>& profiles, const fs::path&) {
    for (auto& [variables, profile] : profiles) ranking.append(std::move(profile));
  });
}

}  // namespace
int run_program(const RunOptions& options, Observer& observer, const Delivery& deliver) {
  Request request = request_of(options);
  check_program(options);
  const Schedule& schedule = options.schedule;
  const bool needs_a_program = reruns_program(options.mode) || (options.top && !options.ranking) || schedule.kill ||
                               schedule.delay || schedule.duration || schedule.toggle_signal != 0;
  if (options.caller && needs_a_program)
    throw UsageError(
        "a block runs once, from its start to its end. So it takes no kill, delay, duration or toggle_signal, no "
        "replay_mode application or app-range, and top only with a survey to rank from");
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

  const int status =
      collect(request.plan, options, observer, [&](std::map<Variables, Profile>& profiles, const fs::path& scratch) {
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
