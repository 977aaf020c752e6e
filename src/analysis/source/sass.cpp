#include "analysis/source/sass.h"

#include <algorithm>
#include <charconv>

#include "model/names.h"

namespace warpscope::sass {
namespace {

// "R4" and "UR6" among "[R4.64+UR6+0x10]". RZ and URZ are constants.
std::vector<std::string_view> registers_in(std::string_view text) {
  std::vector<std::string_view> names;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" ,.+-[]|!~"));
    const std::size_t digits = word.find_first_of("0123456789");
    if (digits != std::string_view::npos && (word.substr(0, digits) == "R" || word.substr(0, digits) == "UR"))
      names.push_back(word);
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  return names;
}

unsigned number_of(std::string_view register_name) {
  unsigned number = 0;
  std::from_chars(register_name.data() + register_name.find('R') + 1, register_name.data() + register_name.size(),
                  number);
  return number;
}

}  // namespace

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

std::vector<std::string_view> address_registers(const Instruction& instruction) {
  const std::string_view text = instruction.sass;
  const std::size_t open = text.rfind('[');
  return open == std::string_view::npos ? std::vector<std::string_view>{}
                                        : registers_in(text.substr(open, text.find(']', open) - open));
}

// A result is the first register that is named, unless an address comes before it.
bool may_write(const Instruction& instruction, std::string_view register_name) {
  constexpr unsigned kMostOfProduct = 256;
  const std::vector<std::string_view> named =
      registers_in(std::string_view(instruction.sass).substr(0, instruction.sass.find('[')));
  if (named.empty() || named.front().front() != register_name.front()) return false;
  const bool is_pair = has_any(mnemonic(instruction), {"64", "WIDE", "CS2R"}) || opcode(instruction).starts_with('D');
  unsigned count = std::max(width_of(instruction) / 4, is_pair ? 2U : 1U);
  if (is_mma(instruction) || is_one_of(instruction, {"LDSM", "TEX", "TLD"})) count = kMostOfProduct;
  const unsigned first = number_of(named.front());
  return number_of(register_name) >= first && number_of(register_name) < first + count;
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
