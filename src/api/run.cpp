#include "api/run.h"

#include "analysis/totals/stand_ins.h"
#include "analysis/totals/top_kernels.h"
#include "api/collection.h"
#include "api/request.h"
#include "run/symbolize.h"  // attach_sources

namespace warpscope::api {

int run_program(const RunOptions& options, Observer& observer, const Delivery& deliver) {
  Request request = request_of(options);
  check_program(options);
  const Schedule& schedule = options.schedule;
  const bool needs_a_program = reruns_program(options.mode) || schedule.kill || schedule.delay || schedule.duration ||
                               schedule.toggle_signal != 0;
  if (options.caller && needs_a_program)
    throw UsageError(
        "a block runs once, from its start to its end. So it takes no kill, delay, duration or toggle_signal, and no "
        "replay_mode application or app-range");
  // With no driver the program still runs: it may be a wrapper that brings one with it.
  bool could_collect = has_driver(observer);

  std::optional<TopKernels> top;
  if (options.top && options.ranking) {
    top.emplace(*options.ranking, *options.top);
    if (top->empty()) throw Error("--top found no kernel to measure");
    top->narrow(request.plan.filters);
  }

  const int status = collect(request.plan, options, observer,
                             [&](std::map<Variables, Profile>& profiles, const std::filesystem::path& scratch) {
                               could_collect = true;
                               for (auto& [variables, profile] : profiles) {
                                 profile.settings = request.settings;
                                 assign_stand_ins(profile);
                                 if (top) top->weigh(profile);
                                 if (options.top && !top) reduce_to_top(profile, *options.top);
                                 complete(profile, scratch, options, observer);
                                 deliver(std::move(profile), variables);
                               }
                             });
  return status == 0 && !could_collect ? 1 : status;
}

}  // namespace warpscope::api
