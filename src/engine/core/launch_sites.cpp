#include "engine/core/launch_sites.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "sites/call_sites.h"
#include "sites/operator_switch.h"

namespace warpscope {
namespace {

constexpr const char* kLeftCycle =
    "a few launches may lack their operators or forward lines: those were not followed while the program repeated "
    "itself, and then it took another way. --group-by operator follows them throughout";

SiteCycle::Pass pass_of(std::span<const OperatorRange> operators) {
  if (std::ranges::any_of(operators, &OperatorRange::is_backward)) return SiteCycle::Pass::kBackward;
  const auto records_gradient = [](const OperatorRange& range) { return range.sequence.has_value(); };
  return std::ranges::any_of(operators, records_gradient) ? SiteCycle::Pass::kForward : SiteCycle::Pass::kNoGradients;
}

// A label of the program's own, such as "epoch 3", can change while the launches stay the same.
bool is_numbered_label(const OperatorRange& range) {
  return range.name.find("::") == std::string::npos && range.name.find_first_of("0123456789") != std::string::npos &&
         !range.is_backward();
}

}  // namespace

void LaunchSites::spool(CallSiteId id) {
  if (id != 0 && spooled_.insert(id).second) sink_.emit(record::Site{id, CallSites::instance().at(id)});
}

CallSiteId LaunchSites::of_call(const NvtxStack& nvtx) {
  const CallSiteId id = CallSites::instance().current(nvtx).id;
  spool(id);
  return id;
}

CallSiteId LaunchSites::in_cycle(const KernelFunction& function, const NvtxStack& nvtx, SiteCycle& cycle) {
  const auto signature = [&](std::uint64_t stack) {
    return mix_hash(mix_hash(stack, function.handle), function.code_hash);
  };
  CallSites& sites = CallSites::instance();
  if (operator_detail() == OperatorDetail::kNone) {
    if (cycle.is_found()) {
      if (const std::optional<CallSiteId> id = cycle.follow(signature(sites.own_stack_hash()))) return *id;
    }
    if (std::exchange(has_turned_operators_off_, false)) {
      want_operators(OperatorDetail::kNames);
      sink_.emit(record::Notice{false, kLeftCycle});
    }
    cycle.forget();
    return sites.current(nvtx).id;
  }

  const CallSites::Found found = sites.current(nvtx);
  if (std::ranges::any_of(open_operators(), is_numbered_label)) {
    cycle.forget();
  } else {
    cycle.note({signature(found.stack), found.id, pass_of(open_operators())});
  }
  has_turned_operators_off_ = cycle.is_found();
  want_operators(has_turned_operators_off_ ? OperatorDetail::kNone : OperatorDetail::kNames);
  return found.id;
}

CallSiteId LaunchSites::of_launch(const KernelWork& kernel, const NvtxStack& nvtx) {
  CallSiteId id = kernel.captured_at;
  if (id == 0) id = cycle_ ? in_cycle(*kernel.function, nvtx, *cycle_) : CallSites::instance().current(nvtx).id;
  spool(id);
  return id;
}

void LaunchSites::note_gap() {
  if (cycle_) cycle_->forget();
}

}  // namespace warpscope
