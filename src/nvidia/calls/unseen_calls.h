#pragma once

#include <optional>
#include <string>
#include <string_view>

// An unseen call is one whose effect is not known: that of a driver function which is newer than CUPTI, and so gets no
// callback, or which is newer than this build. It may have allocated or shared memory, so nothing is replayed in place
// after one. Merely holding such a function's name or address, as cuda.bindings does for all of them, is harmless.
namespace warpscope::nvidia {

// Traps the functions that get no callback. The listener runs before the first call of any, on the calling thread. Call
// it once, after `subscribe`.
void watch_for_unseen_calls(void (*listener)(std::string_view function) noexcept);

// These two are thread-safe.
void note_unseen_call(std::string_view function);
std::optional<std::string> first_unseen_call();

}  // namespace warpscope::nvidia
