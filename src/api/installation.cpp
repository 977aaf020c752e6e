#include "api/installation.h"

#include "base/build_id.h"
#include "base/error.h"
#include "base/files.h"

namespace warpscope::api {

Installation::Installation() : prefix_(std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path()) {}

std::filesystem::path Installation::collector() const {
  std::filesystem::path library = prefix_ / "lib/warpscope/libwarpscope_inject.so";
  if (!exists(library))
    throw Error(library.string() + " is missing. Copy or install warpscope's bin and lib folders together");
  if (read_file(library).find(build_id()) == std::string::npos) {
    throw Error(library.string() +
                " is from another build of warpscope. Copy or install its bin and lib folders together");
  }
  return library;
}

}  // namespace warpscope::api
