#pragma once

#include <dlfcn.h>

namespace warpscope {

using PythonObject = void*;

// A function or an object of the interpreter that this process runs. Null outside Python.
template <class Pointer>
Pointer python_symbol(const char* name) noexcept {
  return reinterpret_cast<Pointer>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace warpscope
