#pragma once

#include <map>
#include <string>
#include <vector>

#include "symbols/byte_reader.h"

namespace warpscope {

// The ELF structure of a cubin. It points into the image, which must outlive it. Damage throws Error.
class Cubin {
 public:
  struct Section {
    std::string_view name;
    ByteView content;
    std::uint64_t flags = 0;
  };
  struct Symbol {
    std::string_view name;
    std::uint32_t index = 0;
    std::uint32_t section = 0;  // 0 if it is imported.
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    bool is_function = false;
    bool is_variable = false;
    bool is_kernel = false;
  };
  // What a function, or anything that it calls, needs from the device runtime.
  struct Imports {
    bool prints = false;
    bool uses_heap = false;
    bool launches_graphs = false;
    bool launches_kernels = false;
  };
  struct Relocation {
    std::uint32_t section = 0;
    std::uint64_t offset = 0;
  };

  explicit Cubin(ByteView image);

  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  [[nodiscard]] const Section& section(std::uint32_t index) const;
  // Empty if there is none.
  [[nodiscard]] ByteView section_named(std::string_view name) const;
  [[nodiscard]] const Symbol* function_named(std::string_view name) const;

  // Only -G describes variables, and with them where each lives in registers.
  [[nodiscard]] bool is_debug_build() const { return !section_named(".nv_debug_info_reg_sass").empty(); }
  // The __device__, __constant__ and __managed__ variables.
  [[nodiscard]] std::vector<std::string> variables() const;
  // By function name, for every function that is defined here.
  [[nodiscard]] std::map<std::string, Imports> imports() const;
  // What a function's own sections say of it.
  struct Code {
    std::uint64_t hash = 0;
    std::uint32_t barriers = 0;
  };
  // By function name, for every function that has a section of its own.
  [[nodiscard]] std::map<std::string, Code> code() const;

  // What the addresses in a section refer to, by their position in it.
  [[nodiscard]] std::map<std::uint64_t, Relocation> relocations_of(std::string_view section_name) const;

 private:
  std::vector<Section> sections_;
  std::vector<Symbol> symbols_;
};

}  // namespace warpscope
