#include "engine/core/launch_sites.h"

#include "base/hash.h"
#include "sites/call_sites.h"

namespace warpscope {

void LaunchSites::spool(CallSiteId id) {
  if (id != 0 && spooled_.insert(id).second) sink_.emit(record::Site{id, CallSites::instance().at(id)});
}

void LaunchSites::spool_binary(const KernelFunction& function) {
  if (!function.binary.empty() && functions_spooled_.insert(mix_hash(function.handle, function.code_hash)).second)
    sink_.emit(record::KernelBinary{function.name, function.binary});
}

CallSiteId LaunchSites::of_call(const NvtxStack& nvtx) {
  const CallSiteId id = CallSites::instance().current(nvtx).id;
  spool(id);
  return id;
}

CallSiteId LaunchSites::of_launch(const KernelWork& kernel, const NvtxStack& nvtx) {
  spool_binary(*kernel.function);
  if (kernel.captured_at == 0) return of_call(nvtx);
  spool(kernel.captured_at);
  return kernel.captured_at;
}

}  // namespace warpscope
