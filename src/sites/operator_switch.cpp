// Only the stable ABI is used, and no Python code: torch.compile would try to compile that.
#include "sites/operator_switch.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "sites/operator_ranges.h"

namespace warpscope {
namespace {
struct Object;

struct MethodDefinition {
  const char* name;
  Object* (*function)(Object* self, Object* arguments, Object* keywords);
  int flags;
  const char* doc;
};

constexpr int kTakesArgumentsAndKeywords = 3;

struct PythonApi {
  int (*is_initialised)();
  int (*add_pending_call)(int (*)(void*), void*);
  Object* (*modules)();
  Object* (*import)(const char*);
  Object* (*borrow_item)(Object*, const char*);
  Object* (*get_attribute)(Object*, const char*);
  int (*set_attribute)(Object*, const char*, Object*);
  Object* (*call)(Object*, Object*, Object*);
  Object* (*call_method)(Object*, const char*, const char*, ...);
  Object* (*new_function)(MethodDefinition*, Object*, Object*);
  Object* (*new_set)(Object*);
  int (*is_true)(Object*);
  void (*clear_error)();
  void (*release)(Object*);
};

PythonApi python{};
std::atomic<bool> has_python = false;
std::atomic<OperatorDetail> wanted = OperatorDetail::kNone;
std::atomic<OperatorDetail> in_effect = OperatorDetail::kNone;
std::atomic<bool> is_requested = false;
std::atomic<bool> has_yielded = false;
std::atomic<bool> is_over = false;  // PyTorch has refused, or the interpreter is exiting.
// With no PyTorch in the process, the interpreter is asked only now and then.
std::atomic<int> renewals_to_skip = 0;
bool is_guarding = false;  // Needs the GIL.

// Takes over a new reference. A null one means that Python raised an exception, which must not reach the program.
class Reference {
 public:
  explicit Reference(Object* object) : object_(object) {
    if (object_ == nullptr) python.clear_error();
  }
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  ~Reference() { python.release(object_); }

  [[nodiscard]] Object* get() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  Object* object_;
};

// Null unless the program has imported it.
Object* imported(const char* name) { return python.borrow_item(python.modules(), name); }

bool is_profiling_this_thread() {
  const Reference answer(python.call_method(imported("torch.autograd"), "_profiler_enabled", nullptr));
  return answer && python.is_true(answer.get()) == 1;
}

void turn_off() {
  if (in_effect == OperatorDetail::kNone || !is_profiling_this_thread()) return;
  if (Reference(python.call_method(imported("torch._C._autograd"), "_disable_profiler", nullptr)))
    in_effect = OperatorDetail::kNone;
}

// PyTorch allows one profiler on a thread, and would raise an error in the program.
Object* yield_then_call(Object* original, Object* arguments, Object* keywords) {
  has_yielded = true;
  turn_off();
  return python.call(original, arguments, keywords);
}

void guard_starts_of_profilers() {
  static MethodDefinition definition{"start_profiler", yield_then_call, kTakesArgumentsAndKeywords, nullptr};
  for (const auto& [module_name, name] : {std::pair{"torch.autograd.profiler", "_prepare_profiler"},
                                          {"torch.autograd.profiler", "_enable_profiler"},
                                          {"torch.autograd.profiler_legacy", "_enable_profiler_legacy"},
                                          {"torch.autograd", "_enable_profiler"}}) {
    Object* module = imported(module_name);
    const Reference original(module != nullptr ? python.get_attribute(module, name) : nullptr);
    const Reference guard(original ? python.new_function(&definition, original.get(), nullptr) : nullptr);
    if (guard && python.set_attribute(module, name, guard.get()) != 0) python.clear_error();
  }
}

// PyTorch warns of a profiler that is still on when its thread ends.
Object* turn_off_for_good(Object* /*self*/, Object* /*arguments*/, Object* /*keywords*/) {
  is_over = true;
  turn_off();
  return python.new_set(nullptr);  // The stable ABI of 3.9 has no function that gives None.
}

void turn_off_at_exit() {
  static MethodDefinition definition{"stop_profiler", turn_off_for_good, kTakesArgumentsAndKeywords, nullptr};
  const Reference module(python.import("atexit"));
  const Reference function(python.new_function(&definition, nullptr, nullptr));
  if (module && function) Reference(python.call_method(module.get(), "register", "O", function.get()));
}

bool turn_on(OperatorDetail detail) {
  Object* module = imported("torch.autograd.profiler");
  const Reference states(python.get_attribute(module, "ProfilerState"));
  const Reference nvtx(states ? python.get_attribute(states.get(), "NVTX") : nullptr);
  const Reference extras(python.call_method(module, "_ExperimentalConfig", nullptr));
  const Reference activities(python.new_set(nullptr));
  if (!nvtx || !extras || !activities) return false;
  const int with_shapes = detail == OperatorDetail::kShapes ? 1 : 0;
  const Reference config(
      python.call_method(module, "ProfilerConfig", "OiiiiiO", nvtx.get(), with_shapes, 0, 0, 0, 0, extras.get()));
  if (!config) return false;
  if (!std::exchange(is_guarding, true)) {
    guard_starts_of_profilers();
    turn_off_at_exit();
  }
  return static_cast<bool>(Reference(
      python.call_method(imported("torch._C._autograd"), "_enable_profiler", "OO", config.get(), activities.get())));
}

bool is_torch_ready() {
  constexpr const char* kModules[] = {"torch.autograd", "torch.autograd.profiler", "torch._C._autograd",
                                      "torch.profiler"};
  return std::ranges::all_of(kModules, [](const char* name) { return imported(name) != nullptr; });
}

// Runs on the main thread, with the GIL, between two bytecodes.
int apply_request(void* /*nothing*/) {
  constexpr int kRenewalsWithoutTorch = 4096;
  is_requested = false;
  if (!is_torch_ready()) {
    renewals_to_skip = kRenewalsWithoutTorch;
    return 0;
  }
  // PyTorch complains if an operator ends after its profiler has.
  if (has_yielded || is_over || wanted == in_effect || is_in_operator()) return 0;
  turn_off();
  const OperatorDetail detail = wanted;
  if (detail == OperatorDetail::kNone || in_effect != OperatorDetail::kNone) return 0;
  if (is_profiling_this_thread()) {
    has_yielded = true;
  } else if (turn_on(detail)) {
    in_effect = detail;
  } else {
    is_over = true;
  }
  return 0;
}
}  // namespace

void find_python_api() {
  bool has_all = true;
  const auto find = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
    has_all = has_all && function != nullptr;
  };
  find(python.is_initialised, "Py_IsInitialized");
  find(python.add_pending_call, "Py_AddPendingCall");
  find(python.modules, "PyImport_GetModuleDict");
  find(python.import, "PyImport_ImportModule");
  find(python.borrow_item, "PyDict_GetItemString");
  find(python.get_attribute, "PyObject_GetAttrString");
  find(python.set_attribute, "PyObject_SetAttrString");
  find(python.call, "PyObject_Call");
  find(python.call_method, "PyObject_CallMethod");
  find(python.new_function, "PyCFunction_NewEx");
  find(python.new_set, "PySet_New");
  find(python.is_true, "PyObject_IsTrue");
  find(python.clear_error, "PyErr_Clear");
  find(python.release, "Py_DecRef");
  has_python = has_all;
}

void want_operators(OperatorDetail detail) {
  if (wanted.exchange(detail) != detail) renewals_to_skip = 0;
  renew_operator_request();
}

void renew_operator_request() {
  if (!has_python || wanted == in_effect || has_yielded || is_over) return;
  if (renewals_to_skip > 0) {
    --renewals_to_skip;
    return;
  }
  if (python.is_initialised() == 0 || is_requested.exchange(true)) return;
  if (python.add_pending_call(apply_request, nullptr) != 0) is_requested = false;
}

OperatorDetail operator_detail() { return in_effect; }

bool program_has_own_profiler() { return has_yielded; }

}  // namespace warpscope
