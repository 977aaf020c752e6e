#pragma once

#include <cstdint>

namespace warpscope::nvidia {

// Fills in the function tables of one copy of NVTX. Returns 0 if it does not offer them.
int attach_to_nvtx(const void* (*get_export_table)(std::uint32_t));

}  // namespace warpscope::nvidia
