#pragma once

#include <optional>
#include <string_view>

#include "model/samples.h"

// What can be read from one instruction.
namespace warpscope::sass {

// "LDG.E.128" from "@!P0 LDG.E.128 R4, [R2]". Empty without a disassembly.
std::string_view mnemonic(const Instruction& instruction);
// "LDG"
std::string_view opcode(const Instruction& instruction);
bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes);
bool is_predicated(const Instruction& instruction);
bool is_atomic(const Instruction& instruction);
// An instruction of the tensor cores.
bool is_mma(const Instruction& instruction);
// TMA, or another bulk copy from global memory.
bool is_bulk_load(const Instruction& instruction);
// There is no instruction to divide integers. The compiler refines a reciprocal in floats, which begins with a
// conversion that rounds up.
bool begins_division(const Instruction& instruction);
// Of an access to local memory. A spill has one, and an array that is indexed at run time does not.
bool has_fixed_place_in_frame(const Instruction& instruction);
// The registers from which a load or store takes the low half of its address, such as "R4" and "UR6".
std::vector<std::string_view> address_registers(const Instruction& instruction);
// It errs towards yes, since the text does not always show how many registers a result fills.
bool may_write(const Instruction& instruction, std::string_view register_name);
// The bytes that a load or store moves for each thread.
unsigned width_of(const Instruction& instruction);
std::optional<std::uint32_t> branch_target(const Instruction& instruction);
bool falls_through(const Instruction& instruction);

// Each is a mask of the six scoreboards. The layout is not documented: tests check it on cubins for sm_75 to sm_120.
struct Scoreboards {
  unsigned sets = 0;
  unsigned waits = 0;
  unsigned waits_partly = 0;  // DEPBAR.LE lets some stay pending.
};
Scoreboards scoreboards(const Instruction& instruction);
bool has_known_layout(std::int64_t compute_capability_major);

}  // namespace warpscope::sass
