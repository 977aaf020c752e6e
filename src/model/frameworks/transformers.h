#pragma once

#include <span>

#include "model/call_site.h"

namespace warpscope {

// Whether the innermost of the frames is in one of transformers' models.
[[nodiscard]] bool is_in_transformers_model(std::span<const Frame> frames);
// Whether any of the frames is in its generate().
[[nodiscard]] bool is_generating(std::span<const Frame> frames);
// Whether the innermost frame lies in its Trainer.
[[nodiscard]] bool is_in_trainer(std::span<const Frame> frames);

}  // namespace warpscope
