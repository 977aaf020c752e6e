// Texture and surface objects, and the arrays behind them.
#pragma once

#include "engine/core/device.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

// A copy of all of an array, with the two sides still to be filled in. Throws Error for a format that has no plain
// elements.
CUDA_MEMCPY3D whole_of(CUarray array);

// The content of Texture::description.
struct TextureDescription {
  CUDA_RESOURCE_DESC resource;
  CUDA_TEXTURE_DESC sampling;
  CUDA_RESOURCE_VIEW_DESC view;
  bool has_view;
  CUDA_ARRAY3D_DESCRIPTOR array;
};

// Describes an object that the program has just made. A surface has neither `sampling` nor `view`.
Texture describe_texture(Handle object, const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC* sampling,
                         const CUDA_RESOURCE_VIEW_DESC* view);

}  // namespace warpscope::nvidia
