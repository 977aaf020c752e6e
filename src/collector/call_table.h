#pragma once

#include <cupti.h>

#include <functional>
#include <map>

#include "collector/session.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::collector {

// One driver call of the program, as CUPTI shows it.
struct Call {
  const CUpti_CallbackData& data;
  bool per_thread_default_stream = false;

  template <class Params>
  [[nodiscard]] const Params& params() const {
    return *static_cast<const Params*>(data.functionParams);
  }
  // The stream as our own calls must name it.
  [[nodiscard]] CUstream stream(CUstream given) const {
    return given == nullptr && per_thread_default_stream ? CU_STREAM_PER_THREAD : given;
  }
};

// What a call that submits work asks for.
struct Request {
  CUstream stream = nullptr;
  std::function<void(nvidia::CudaDevice&, Submission&)> describe;
  CUfunction function = nullptr;  // Set for a plain launch.
};

enum class Role : std::uint8_t {
  kHarmless,     // Changes nothing that a window depends on. Gets no callback at all.
  kNoted,        // The same, but we keep track of it.
  kSynchronize,  // Waits for the GPU.
  kWork,         // Can be recorded.
  kChange,       // May add memory. No window opens or closes during it.
  kBarrier,      // Ends the window. Any call that is not listed is one.
};

// The handlers run with the gate's lock held. `exit` runs only if the call succeeded.
struct CallRule {
  using Handler = void (*)(Session&, const Call&);

  Role role = Role::kBarrier;
  Handler enter = nullptr;
  Handler exit = nullptr;
  Request (*request)(Session&, const Call&) = nullptr;
};

// By the function's name, without the suffix of its per-thread variant.
using CallRules = std::map<std::string, CallRule, std::less<>>;

void add_work_calls(CallRules& rules);
void add_memory_calls(CallRules& rules);
void add_graph_calls(CallRules& rules);

struct NamedRule {
  std::string name;
  CallRule rule;
  bool per_thread_default_stream = false;
};

// The rule for a driver function, as CUPTI names it.
NamedRule rule_for(std::string_view function);

// Whether the stream is recording a graph, so that nothing submitted to it runs.
bool is_captured(const Session& session, CUstream stream);

}  // namespace warpscope::collector
