#include "symbols/listing.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "symbols/line_table.h"

namespace warpscope {
namespace {

constexpr std::string_view kCodePrefix = ".text.";
// It begins a row of counts of live registers, whose first is that of the general ones.
constexpr std::string_view kRegisterTable = "// |";

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t\r;") + 1);
}

std::uint32_t first_count_in(std::string_view table) {
  const std::string_view cells = trim(table.substr(std::min(table.size(), kRegisterTable.size())));
  std::uint32_t count = 0;
  std::from_chars(cells.data(), cells.data() + cells.size(), count);
  return count;
}

std::string with_offsets(std::string_view sass, const std::map<std::string_view, std::uint32_t>& labels) {
  std::ostringstream out;
  for (std::size_t at = sass.find(".L_"); at != std::string_view::npos; at = sass.find(".L_")) {
    const std::size_t end = std::min(sass.size(), sass.find_first_of("),\"@ ", at));
    const auto label = labels.find(sass.substr(at, end - at));
    if (label == labels.end()) break;
    const bool quoted = sass.substr(0, at).ends_with("`(") && sass.substr(end).starts_with(')');
    out << sass.substr(0, quoted ? at - 2 : at) << "0x" << std::hex << label->second;
    sass.remove_prefix(quoted ? end + 1 : end);
  }
  out << sass;
  return out.str();
}

}  // namespace

Listing parse_listing(std::string_view text) {
  Listing listing;
  std::map<std::uint32_t, ListedInstruction>* function = nullptr;
  std::map<std::string_view, std::uint32_t> labels;
  std::uint32_t next_offset = 0;
  while (!text.empty()) {
    const std::size_t line_end = std::min(text.size(), text.find('\n'));
    const std::size_t table_start = std::min(line_end, text.substr(0, line_end).find(kRegisterTable));
    const std::string_view line = trim(text.substr(0, table_start));
    const std::string_view table = text.substr(table_start, line_end - table_start);
    text.remove_prefix(std::min(text.size(), line_end + 1));

    if (line.starts_with(kCodePrefix) && line.ends_with(':')) {
      function = &listing[std::string(line.substr(kCodePrefix.size(), line.size() - kCodePrefix.size() - 1))];
      next_offset = 0;
    } else if (line.starts_with(".L_") && line.ends_with(':')) {
      labels[line.substr(0, line.size() - 1)] = next_offset;
    } else if (const std::size_t close = line.find("*/", 2);
               function != nullptr && line.starts_with("/*") && close != std::string_view::npos) {
      std::uint32_t offset = 0;
      if (std::from_chars(&line[2], &line[close], offset, 16).ec != std::errc{}) continue;
      (*function)[offset] = {std::string(trim(line.substr(close + 2))), first_count_in(table)};
      next_offset = offset + Instruction::kBytes;
    }
  }
  for (auto& [name, instructions] : listing) {
    for (auto& [offset, each] : instructions) {
      if (each.sass.find(".L_") != std::string::npos) each.sass = with_offsets(each.sass, labels);
    }
  }
  return listing;
}

CodeAddress address_in_section(const Cubin& cubin, const CodeAddress& address) {
  const Cubin::Symbol* symbol = address.function.starts_with('$') ? cubin.function_named(address.function) : nullptr;
  if (symbol == nullptr || !cubin.section(symbol->section).name.starts_with(kCodePrefix)) return address;
  return {std::string(cubin.section(symbol->section).name.substr(kCodePrefix.size())),
          static_cast<std::uint32_t>(address.offset + symbol->offset)};
}

std::map<std::string, std::vector<Instruction>> read_functions(const Cubin& cubin, const std::set<std::string>& names,
                                                               const Listing& listing) {
  const LineTable table(cubin);
  std::map<std::string, std::vector<Instruction>> functions;
  for (const std::string& name : names) {
    const Cubin::Symbol* symbol = cubin.function_named(name);
    if (symbol == nullptr) continue;
    const ByteView code = cubin.section(symbol->section).content;
    const auto listed = listing.find(name);
    std::vector<Instruction>& instructions = functions[name];
    for (std::uint32_t offset = 0; std::uint64_t{offset} + Instruction::kBytes <= code.size();
         offset += Instruction::kBytes) {
      Instruction& instruction = instructions.emplace_back();
      instruction.offset = offset;
      instruction.control = ByteReader(code, offset + sizeof(std::uint64_t)).read<std::uint64_t>();
      instruction.lines = table.lines_at(symbol->section, offset);
      if (listed == listing.end() || !listed->second.contains(offset)) continue;
      instruction.sass = listed->second.at(offset).sass;
      instruction.live_registers = listed->second.at(offset).live_registers;
    }
  }
  return functions;
}

}  // namespace warpscope
