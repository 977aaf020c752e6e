#include "sites/optimizers.h"

#include <atomic>
#include <cstddef>
#include <memory>

#include "sites/python_symbol.h"

namespace warpscope {
namespace {

// A part of CPython's stable interface. None of these runs Python code on a class, so a compiler's hook on frames sees
// nothing of them.
struct Interpreter {
  int (*is_initialised)() = python_symbol<decltype(is_initialised)>("Py_IsInitialized");
  int (*add_pending_call)(int (*)(void*), void*) = python_symbol<decltype(add_pending_call)>("Py_AddPendingCall");
  PythonObject (*modules)() = python_symbol<decltype(modules)>("PyImport_GetModuleDict");
  PythonObject (*entry)(PythonObject, const char*) = python_symbol<decltype(entry)>("PyDict_GetItemString");
  PythonObject (*attribute)(PythonObject, const char*) = python_symbol<decltype(attribute)>("PyObject_GetAttrString");
  PythonObject (*call)(PythonObject, PythonObject) = python_symbol<decltype(call)>("PyObject_CallObject");
  std::ptrdiff_t (*length)(PythonObject) = python_symbol<decltype(length)>("PyList_Size");
  PythonObject (*item)(PythonObject, std::ptrdiff_t) = python_symbol<decltype(item)>("PyList_GetItem");
  void (*release)(PythonObject) = python_symbol<decltype(release)>("Py_DecRef");
  void (*clear_error)() = python_symbol<decltype(clear_error)>("PyErr_Clear");
};

// It is filled in when the collector is loaded, since dlsym must not be called under the gate's lock.
const Interpreter kPython;

using Reference = std::unique_ptr<void, void (*)(void*)>;

// Null if the object is, or if it has no such attribute.
Reference attribute_of(PythonObject object, const char* name) {
  Reference found(object != nullptr ? kPython.attribute(object, name) : nullptr, kPython.release);
  kPython.clear_error();
  return found;
}

// The first optimizer of a class wraps that class's `step`, and marks the wrapper.
bool has_been_built(PythonObject optimizer_class) {
  if (attribute_of(attribute_of(optimizer_class, "step").get(), "hooked")) return true;
  const Reference method = attribute_of(optimizer_class, "__subclasses__");
  const Reference subclasses(method ? kPython.call(method.get(), nullptr) : nullptr, kPython.release);
  for (std::ptrdiff_t index = 0; subclasses && index < kPython.length(subclasses.get()); ++index) {
    if (has_been_built(kPython.item(subclasses.get(), index))) return true;
  }
  kPython.clear_error();
  return false;
}

std::atomic<bool> is_optimizer_built = false;

int look_with_gil(void* /*nothing*/) {
  PythonObject module = kPython.entry(kPython.modules(), "torch.optim.optimizer");
  if (has_been_built(attribute_of(module, "Optimizer").get())) is_optimizer_built = true;
  return 0;
}

}  // namespace

void look_for_optimizer() {
  if (!is_optimizer_built && kPython.is_initialised != nullptr && kPython.is_initialised() != 0)
    kPython.add_pending_call(look_with_gil, nullptr);
}

bool has_optimizer() { return is_optimizer_built; }

}  // namespace warpscope
