#include "analysis/source/sass.h"

#include <algorithm>
#include <charconv>

#include "model/names.h"

namespace warpscope::sass {

std::string_view mnemonic(const Instruction& instruction) {
  std::string_view text = instruction.sass;
  if (is_predicated(instruction)) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', text.find(' '))));
  }
  return text.substr(0, text.find(' '));
}

std::string_view opcode(const Instruction& instruction) {
  const std::string_view whole = mnemonic(instruction);
  return whole.substr(0, whole.find('.'));
}

bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::find(opcodes, opcode(instruction)) != opcodes.end();
}

bool is_predicated(const Instruction& instruction) { return instruction.sass.starts_with('@'); }

bool is_atomic(const Instruction& instruction) {
  return is_one_of(instruction, {"ATOM", "ATOMG", "ATOMS", "RED", "REDG"});
}

bool is_mma(const Instruction& instruction) { return opcode(instruction).ends_with("MMA"); }

bool is_bulk_load(const Instruction& instruction) {
  return opcode(instruction) == "UTMALDG" || mnemonic(instruction).starts_with("UBLKCP.S");
}

bool begins_division(const Instruction& instruction) {
  return is_one_of(instruction, {"I2F", "UI2F"}) && mnemonic(instruction).ends_with(".RP");
}

// R1 points to the thread's frame.
bool has_fixed_place_in_frame(const Instruction& instruction) {
  return has_any(instruction.sass, {"[R1]", "[R1+0x", "[R1+-0x"});
}

unsigned width_of(const Instruction& instruction) {
  constexpr std::pair<std::string_view, unsigned> kSuffixes[] = {{".256", 32}, {".128", 16}, {".64", 8}, {".U16", 2},
                                                                 {".S16", 2},  {".U8", 1},   {".S8", 1}};
  for (const auto& [suffix, bytes] : kSuffixes) {
    if (mnemonic(instruction).find(suffix) != std::string_view::npos) return bytes;
  }
  return 4;
}

std::optional<std::uint32_t> branch_target(const Instruction& instruction) {
  const std::string& text = instruction.sass;
  const std::size_t at = text.rfind("0x");
  std::uint32_t target = 0;
  if (opcode(instruction) != "BRA" || at == std::string::npos ||
      std::from_chars(&text[at + 2], text.data() + text.size(), target, 16).ec != std::errc{}) {
    return std::nullopt;
  }
  return target;
}

bool falls_through(const Instruction& instruction) {
  // A branch can also take its condition as an operand.
  return is_predicated(instruction) || !is_one_of(instruction, {"BRA", "EXIT", "RET"}) ||
         instruction.sass.find(',') != std::string::npos;
}

Scoreboards scoreboards(const Instruction& instruction) {
  constexpr unsigned kAll = 0x3F;
  const auto field = [&](unsigned first_bit, unsigned mask) {
    return static_cast<unsigned>(instruction.control >> first_bit) & mask;
  };
  Scoreboards boards{((1U << field(46, 7)) | (1U << field(49, 7))) & kAll, field(52, kAll)};
  const std::size_t named = instruction.sass.find("SB");
  if (opcode(instruction) == "DEPBAR" && named != std::string::npos) {
    boards.waits_partly = (1U << (static_cast<unsigned>(instruction.sass[named + 2]) & 7U)) & kAll;
  }
  return boards;
}

bool has_known_layout(std::int64_t compute_capability_major) {
  return compute_capability_major >= 7 && compute_capability_major <= 12;
}

}  // namespace warpscope::sass
