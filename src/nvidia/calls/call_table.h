#pragma once

#include <cupti.h>

#include "nvidia/calls/driver_call.h"
#include "nvidia/calls/program.h"

namespace warpscope::nvidia {

// A driver call as its handler gets it.
struct Call {
  const DriverCall& data;
  Gate::Lock& lock;

  template <class Params>
  [[nodiscard]] const Params& params() const {
    return *static_cast<const Params*>(data.params);
  }
  [[nodiscard]] CUcontext context() const { return from_handle<CUcontext>(data.context); }
  // The stream as our own calls must name it.
  [[nodiscard]] CUstream stream(CUstream given) const;
};

// A call that submits work. Only what is cheap to read has been read, since the mode may pass over it.
struct WorkCall {
  CUstream stream = nullptr;
  std::function<void(CudaDevice&, Submission&)> describe;
  CUfunction function = nullptr;  // Set for a plain launch.
};

struct CallRule {
  using Handler = void (*)(Program&, const Call&);

  CallRole role = CallRole::kBoundary;
  Handler enter = nullptr;
  Handler exit = nullptr;  // Runs only if the call succeeded. It must not wait at the gate.
  WorkCall (*read_work)(Program&, const Call&) = nullptr;  // For kWork.
};

// By the function's name, without the suffix of its per-thread variant.
using CallRules = std::map<std::string, CallRule, std::less<>>;

void add_rule(CallRules& rules, std::initializer_list<const char*> functions, const CallRule& rule);

// Each is in the file of its name.
void add_context_calls(CallRules& rules);
void add_module_calls(CallRules& rules);
void add_work_calls(CallRules& rules);
void add_graph_calls(CallRules& rules);
void add_memory_calls(CallRules& rules);
void add_sharing_calls(CallRules& rules);
void add_virtual_memory_calls(CallRules& rules);

// For the handlers of calls that need device memory, or with no size that ask how much is free.
void make_room(Program& program, const Call& call, std::optional<std::uint64_t> bytes);
// From here on another process, GPU or adapter may write the memory.
void share(Program& program, const Call& call, Span span);

struct NamedRule {
  std::string name;
  CallRule rule;
  bool per_thread_default_stream = false;
  bool is_listed = true;  // If not, it is a boundary only by default.
  bool allocates = false;
};

// The rule for a driver function, as CUPTI names it.
NamedRule rule_for(std::string_view function);

}  // namespace warpscope::nvidia
