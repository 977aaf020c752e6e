#pragma once

#include <functional>
#include <utility>

#include "analysis/changes/step_advice.h"

namespace warpscope::test {

constexpr std::uint64_t kMicrosecond = 1000;

// Traces a loop on an ideal GPU, which starts queued work at once, and keeps its third step. Times are microseconds.
class TracedLoop {
 public:
  struct Work {
    std::uint64_t gpu_us = 0;
    std::uint32_t stream = 0;
    std::string kernel = "kernel";
    CallSite site;  // Its frames lie inside the line of the user's.
    std::vector<std::uint32_t> reads_from;
  };

  explicit TracedLoop(const std::function<void(TracedLoop&)>& body) {
    profile.settings.mode = Mode::kAdvise;
    profile.processes.emplace_back();
    profile.gpus.emplace_back();
    for (int round = 0; round < 2; ++round) body(*this);
    step_ = {.host_start_ns = host_ns_, .steps_timed = 1, .repeats = true};
    profile.launches.clear();
    waited_ns_ = 0;
    body(*this);
    Step kept = std::exchange(step_, {});
    kept.timed_host_ns = host_ns_ - kept.host_start_ns - waited_ns_;
    const std::size_t launches = profile.launches.size();
    body(*this);
    profile.launches.resize(launches);
    const auto first_start = [](const Step& step) { return step.calls[work_in_gpu_order(step).front()].start_ns; };
    kept.wall_ns = kept.traced_wall_ns = first_start(step_) - first_start(kept);
    profile.steps = {kept};
  }

  // The call takes the host 10 us.
  void launch(std::uint32_t line, const Work& work) {
    StepCall call{.site = site_at(line, work.site),
                  .host_work = std::exchange(host_work_, 0),
                  .host_start_ns = host_ns_,
                  .host_end_ns = host_ns_ + 10 * kMicrosecond};
    host_ns_ = call.host_end_ns;
    call.start_ns = std::max(host_ns_, free_ns_[work.stream]);
    call.end_ns = free_ns_[work.stream] = call.start_ns + work.gpu_us * kMicrosecond;
    call.launch = profile.launches.size();
    profile.launches.push_back({.id = call.launch,
                                .kernel = profile.add_kernel(work.kernel),
                                .site = {.call_site = call.site},
                                .timing = Timing{call.start_ns, call.end_ns, work.stream}});
    call.reads_from = work.reads_from;
    step_.calls.push_back(call);
  }

  void wait(std::uint32_t line) {
    const std::uint64_t start_ns = host_ns_;
    for (const auto& [stream, free_ns] : free_ns_) host_ns_ = std::max(host_ns_, free_ns);
    waited_ns_ += host_ns_ - start_ns;
    step_.calls.push_back(
        {.kind = StepCall::Kind::kWait, .site = site_at(line, {}), .host_start_ns = start_ns, .host_end_ns = host_ns_});
  }

  void work_on_host(std::uint32_t line, std::uint64_t microseconds, CallSite site = {}) {
    host_ns_ += microseconds * kMicrosecond;
    site.activity = activity_in(site.frames);
    host_work_ = site_at(line, site);
  }

  // Adds 100 watched steps of this mean length. The host stalls in those that are listed.
  void watch(std::uint64_t mean_us, const std::vector<std::uint64_t>& steps, std::uint64_t stall_us,
             HostActivity activity) {
    Step& step = profile.steps[0];
    step.steps_watched = 100;
    step.watched_ns = step.steps_watched * mean_us * kMicrosecond;
    // Garbage collection starts at another line each time.
    for (const std::uint64_t number : steps) {
      const auto line = static_cast<std::uint32_t>(activity == HostActivity::kGarbageCollection ? 9 + number : 9);
      step.stalls.push_back({number, site_at(line, {.activity = activity}), stall_us * kMicrosecond});
    }
  }

  [[nodiscard]] const Step& step() const { return profile.steps[0]; }
  [[nodiscard]] double saving_us(const Edits& edits) const {
    return StepSimulator(profile, step()).saving_ns(edits) / kMicrosecond;
  }
  [[nodiscard]] StepAdvice advice() const { return advise_on_step(Analyzer(profile, {})).value_or(StepAdvice{}); }

  Profile profile;

 private:
  CallSiteId site_at(std::uint32_t line, CallSite site) {
    site.frames.push_back({"/work/train.py", line, "step"});
    profile.call_sites.push_back(std::move(site));
    return static_cast<CallSiteId>(profile.call_sites.size() - 1);
  }

  Step step_;
  std::uint64_t host_ns_ = 1'700'000'000'000'000'000;
  std::uint64_t waited_ns_ = 0;
  std::map<std::uint32_t, std::uint64_t> free_ns_;
  CallSiteId host_work_ = 0;
};

}  // namespace warpscope::test
