#pragma once

#include <set>

#include "model/samples.h"
#include "symbols/cubin.h"

namespace warpscope {

struct ListedInstruction {
  std::string sass;
  std::uint32_t live_registers = 0;
};

// By function and offset.
using Listing = std::map<std::string, std::map<std::uint32_t, ListedInstruction>>;

// Reads what `nvdisasm -c` prints, with or without -lrm=count. Branches to labels come out with the label's offset, as
// in "BRA 0x1a0".
Listing parse_listing(std::string_view text);

// Samples name a device function that the compiler put into a kernel's own section. This gives the kernel, and the
// offset from its start. A name that the cubin lacks comes back unchanged.
CodeAddress address_in_section(const Cubin& cubin, const CodeAddress& address);

// The instructions of the named functions with their lines, and their SASS where the listing has it.
std::map<std::string, std::vector<Instruction>> read_functions(const Cubin& cubin, const std::set<std::string>& names,
                                                               const Listing& listing);

}  // namespace warpscope
