#pragma once

#include "engine/core/instruments.h"
#include "engine/core/tracer.h"

// CUPTI behind the engine's interfaces. Both live until the process ends, since callbacks go on while it exits.
namespace warpscope::nvidia {

const Instruments& cupti_instruments();
Tracer& cupti_tracer();

}  // namespace warpscope::nvidia
