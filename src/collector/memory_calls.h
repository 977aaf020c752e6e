#pragma once

#include "replay/memory_map.h"

namespace warpscope::collector {

// Pinned or managed memory that the driver allocated, so that nothing else lies in its pages.
Region host_region(Span span, bool exposed);

// What the driver says of an address.
bool is_managed(Address address);
bool is_allocated(Address address);
bool is_device_memory(Address address);

}  // namespace warpscope::collector
