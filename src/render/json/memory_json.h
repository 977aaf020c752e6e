#pragma once

#include "analysis/memory/memory_answer.h"
#include "render/json/json.h"

namespace warpscope::render {

Json memory_json(const Profile& profile, const MemoryAnswer& answer);

}  // namespace warpscope::render
