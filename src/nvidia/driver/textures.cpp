#include "nvidia/driver/textures.h"

#include <algorithm>
#include <cstring>

namespace warpscope::nvidia {
namespace {
// 0 for a packed, compressed or normalised format.
std::uint64_t element_bytes(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  switch (array.Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
      return array.NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
      return std::uint64_t{2} * array.NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
      return std::uint64_t{4} * array.NumChannels;
    default:
      return 0;
  }
}

CUDA_ARRAY3D_DESCRIPTOR descriptor_of(CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  check(driver().cuArray3DGetDescriptor(&shape, array), "describe an array");
  return shape;
}
}  // namespace

CUDA_MEMCPY3D whole_of(CUarray array) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = descriptor_of(array);
  if (element_bytes(shape) == 0)
    throw Error("a surface has a packed or normalised format, which cannot be saved for a replay");
  CUDA_MEMCPY3D box{};
  box.WidthInBytes = box.srcPitch = box.dstPitch = shape.Width * element_bytes(shape);
  box.Height = box.srcHeight = box.dstHeight = std::max<std::size_t>(shape.Height, 1);
  box.Depth = std::max<std::size_t>(shape.Depth, 1);
  return box;
}

Texture describe_texture(Handle object, const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC* sampling,
                         const CUDA_RESOURCE_VIEW_DESC* view) {
  Texture texture{.handle = object, .is_surface = sampling == nullptr};
  TextureDescription description{.resource = resource, .has_view = view != nullptr};
  if (sampling != nullptr) description.sampling = *sampling;
  if (view != nullptr) description.view = *view;
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    texture.memory = {resource.res.linear.devPtr, resource.res.linear.sizeInBytes};
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    texture.memory = {resource.res.pitch2D.devPtr, resource.res.pitch2D.pitchInBytes * resource.res.pitch2D.height};
  } else if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    texture.array = to_handle(resource.res.array.hArray);
    description.array = descriptor_of(resource.res.array.hArray);
    const bool may_lack_memory = (description.array.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING)) != 0;
    if (element_bytes(description.array) == 0 || may_lack_memory) return texture;
  } else {
    return texture;
  }
  texture.description.resize(sizeof description);
  std::memcpy(texture.description.data(), &description, sizeof description);
  return texture;
}

}  // namespace warpscope::nvidia
