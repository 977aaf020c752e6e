// CUPTI tells only the loser that there was a clash. So the program's imports of cuptiSubscribe are pointed here.
#include "nvidia/cupti/rival_clients.h"

#include "base/imports.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {
namespace {

std::function<void()>* listener = nullptr;

CUptiResult refuse_subscriber() {
  (*listener)();
  return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
}

}  // namespace

void watch_for_rival_clients(std::function<void()> on_attempt) {
  listener = new std::function<void()>(std::move(on_attempt));
  for (const char* function : {"cuptiSubscribe", "cuptiSubscribe_v2"})
    redirect_imports("", function, reinterpret_cast<void*>(refuse_subscriber));
}

}  // namespace warpscope::nvidia
