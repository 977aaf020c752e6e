#include "nvidia/driver/printf_mute.h"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>

#include "base/files.h"

namespace warpscope::nvidia {
namespace {

std::atomic<std::FILE*> real_output;
std::atomic<const char*> muted_library;

bool called_from(const char* library) {
  std::array<void*, 24> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  return std::any_of(frames.begin(), frames.begin() + depth, [&](void* frame) {
    Dl_info where{};
    return dladdr(frame, &where) != 0 && where.dli_fname != nullptr && std::strstr(where.dli_fname, library) != nullptr;
  });
}

ssize_t write_unless_muted(void* /*cookie*/, const char* text, std::size_t bytes) {
  const char* library = muted_library;
  if (library != nullptr && called_from(library)) return static_cast<ssize_t>(bytes);
  const std::size_t written = std::fwrite(text, 1, bytes, real_output);
  std::fflush(real_output);  // The writer's own fflush would reach only the stand-in.
  return static_cast<ssize_t>(written);
}

// Unbuffered, so that each write is judged on its writer's stack. Never closed: a thread may have kept the pointer.
std::FILE* stand_in() {
  static std::FILE* const kStream = [] {
    std::FILE* stream = fopencookie(nullptr, "w", {nullptr, write_unless_muted, nullptr, nullptr});
    if (stream == nullptr) throw Error("cannot silence printf during a replay: " + system_reason());
    std::setvbuf(stream, nullptr, _IONBF, 0);
    return stream;
  }();
  return kStream;
}

class Mute final : public Guard {
 public:
  explicit Mute(const char* library) {
    std::FILE* replacement = stand_in();
    if (stdout != replacement) real_output = stdout;
    replacement->_fileno = fileno(real_output);
    muted_library = library;
    stdout = replacement;
  }
  Mute(const Mute&) = delete;
  Mute& operator=(const Mute&) = delete;
  ~Mute() override {
    stdout = real_output;
    muted_library = nullptr;
  }
};

}  // namespace

std::unique_ptr<Guard> mute_output_of(const char* library) { return std::make_unique<Mute>(library); }

}  // namespace warpscope::nvidia
