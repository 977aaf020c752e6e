#include "nvidia/texture_copies.h"

#include <algorithm>
#include <cstring>

#include "nvidia/driver/textures.h"

namespace warpscope::nvidia {

TextureCopies::~TextureCopies() {
  for (const CUtexObject texture : textures_) driver().cuTexObjectDestroy(texture);
  for (const CUsurfObject surface : surfaces_) driver().cuSurfObjectDestroy(surface);
  for (const auto& [programs, own] : arrays_) driver().cuArrayDestroy(from_handle<CUarray>(own));
}

// The driver counts its handles up, so objects that nothing uses fill the gaps between the program's.
bool TextureCopies::add(const Texture& texture) {
  TextureDescription description{};
  std::memcpy(&description, texture.description.data(), std::min(texture.description.size(), sizeof description));
  if (texture.array != 0 && !arrays_.contains(texture.array)) {
    CUarray made = nullptr;
    check(driver().cuArray3DCreate(&made, &description.array), "copy an array");
    arrays_[texture.array] = to_handle(made);
  }
  if (texture.array != 0) description.resource.res.array.hArray = from_handle<CUarray>(array_for(texture.array));
  unsigned long long handle = 0;
  while (handle < texture.handle) {
    check(texture.is_surface ? driver().cuSurfObjectCreate(&handle, &description.resource)
                             : driver().cuTexObjectCreate(&handle, &description.resource, &description.sampling,
                                                          description.has_view ? &description.view : nullptr),
          "copy a texture or surface");
    (texture.is_surface ? surfaces_ : textures_).push_back(handle);
  }
  return handle == texture.handle;
}

}  // namespace warpscope::nvidia
