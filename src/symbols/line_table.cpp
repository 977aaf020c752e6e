#include "symbols/line_table.h"

#include <filesystem>

namespace warpscope {
namespace {

enum Standard : std::uint8_t {
  kExtended = 0,
  kCopy = 1,
  kAdvancePc = 2,
  kAdvanceLine = 3,
  kSetFile = 4,
  kConstAddPc = 8,
  kFixedAdvancePc = 9
};
enum Extended : std::uint8_t { kEndSequence = 1, kSetAddress = 2, kInlinedCall = 0x90 };

}  // namespace

// The state machine of one unit of the table, as DWARF 2 to 4 define it.
class LineTable::Program {
 public:
  Program(LineTable& table, const std::map<std::uint64_t, Cubin::Relocation>& relocations, ByteReader reader)
      : table_(table), relocations_(relocations), reader_(reader), first_file_(table.files_.size()) {}

  void run() {
    const auto version = reader_.read<std::uint16_t>();
    if (version < 2 || version > 4) return;
    const auto header_bytes = reader_.read<std::uint32_t>();
    ByteReader body = reader_;
    body.take(header_bytes);
    read_header(version);
    reader_ = body;
    sequence_start_ = table_.rows_.size();
    while (!reader_.at_end()) step(reader_.read<std::uint8_t>());
  }

 private:
  struct State {
    std::uint32_t section = 0;
    std::uint64_t address = 0;
    std::uint64_t file = 1;
    std::uint64_t line = 1;
    std::uint64_t context = 0;  // The row of the call, counted from 1 within the sequence.
  };

  void read_header(std::uint16_t version) {
    address_step_ = reader_.read<std::uint8_t>();
    reader_.take(version >= 4 ? 2 : 1);
    line_base_ = reader_.read<std::int8_t>();
    line_range_ = reader_.read<std::uint8_t>();
    opcode_base_ = reader_.read<std::uint8_t>();
    if (line_range_ == 0 || opcode_base_ == 0) throw Error("the cubin's line table is damaged");
    operand_counts_ = reader_.take(opcode_base_ - 1U);

    std::vector<std::filesystem::path> folders(1);
    for (std::string_view name = reader_.text(); !name.empty(); name = reader_.text()) folders.emplace_back(name);
    for (std::string_view name = reader_.text(); !name.empty(); name = reader_.text()) {
      const std::uint64_t folder = reader_.leb128();
      reader_.leb128();
      reader_.leb128();
      table_.files_.push_back((folders[folder < folders.size() ? folder : 0] / name).lexically_normal());
    }
  }

  void add_row(bool has_line) {
    Row row;
    if (has_line && state_.file >= 1 && state_.file <= table_.files_.size() - first_file_) {
      row = {first_file_ + state_.file - 1, static_cast<std::uint32_t>(state_.line), std::nullopt};
    }
    if (state_.context >= 1 && state_.context <= table_.rows_.size() - sequence_start_) {
      row.called_from = sequence_start_ + state_.context - 1;
    }
    // Of several rows at one address the last is the innermost, but an end must not hide the next sequence's start.
    const auto [entry, is_new] = table_.row_at_.try_emplace({state_.section, state_.address}, table_.rows_.size());
    if (has_line) entry->second = table_.rows_.size();
    table_.rows_.push_back(row);
  }

  void extended() {
    const std::uint64_t length = reader_.leb128();
    const std::uint64_t operand_position = reader_.position() + 1;
    ByteReader operands(reader_.take(length));
    const auto opcode = operands.read<std::uint8_t>();
    if (opcode == kEndSequence) {
      add_row(false);
      state_ = {};
      sequence_start_ = table_.rows_.size();
    } else if (opcode == kSetAddress) {
      const auto target = relocations_.find(operand_position);
      const Cubin::Relocation base = target != relocations_.end() ? target->second : Cubin::Relocation{};
      state_.section = base.section;
      state_.address = base.offset + operands.read<std::uint64_t>();
    } else if (opcode == kInlinedCall) {
      state_.context = operands.leb128();
    }
  }

  void step(std::uint8_t opcode) {
    if (opcode >= opcode_base_) {
      const unsigned special = opcode - opcode_base_;
      state_.address += special / line_range_ * address_step_;
      state_.line += static_cast<std::uint64_t>(line_base_ + static_cast<std::int64_t>(special % line_range_));
      add_row(true);
      return;
    }
    switch (opcode) {
      case kExtended:
        extended();
        return;
      case kCopy:
        add_row(true);
        return;
      case kAdvancePc:
        state_.address += reader_.leb128() * address_step_;
        return;
      case kAdvanceLine:
        state_.line += reader_.leb128(true);
        return;
      case kSetFile:
        state_.file = reader_.leb128();
        return;
      case kConstAddPc:
        state_.address += (255U - opcode_base_) / line_range_ * address_step_;
        return;
      case kFixedAdvancePc:
        state_.address += reader_.read<std::uint16_t>();
        return;
      default:
        for (unsigned left = operand_counts_[opcode - 1U]; left > 0; --left) reader_.leb128();
    }
  }

  LineTable& table_;
  const std::map<std::uint64_t, Cubin::Relocation>& relocations_;
  ByteReader reader_;
  std::size_t first_file_;
  std::size_t sequence_start_ = 0;
  std::uint64_t address_step_ = 1;
  std::int8_t line_base_ = 0;
  unsigned line_range_ = 1;
  unsigned opcode_base_ = 1;
  ByteView operand_counts_;
  State state_;
};

LineTable::LineTable(const Cubin& cubin) {
  const ByteView section = cubin.section_named(".debug_line");
  const auto relocations = cubin.relocations_of(".debug_line");
  for (ByteReader units(section); !units.at_end();) {
    const auto length = units.read<std::uint32_t>();
    const std::uint64_t start = units.position();
    units.take(length);
    Program(*this, relocations, ByteReader(section.first(start + length), start)).run();
  }
}

std::vector<SourceLine> LineTable::lines_at(std::uint32_t section, std::uint64_t offset) const {
  std::vector<SourceLine> chain;
  const auto next = row_at_.upper_bound({section, offset});
  if (next == row_at_.begin() || std::prev(next)->first.first != section) return chain;
  std::optional<std::size_t> at = std::prev(next)->second;
  for (std::size_t depth = 0; at && depth < kDeepestInlining; ++depth) {
    const Row& row = rows_[*at];
    if (row.file && row.line > 0) chain.push_back({files_[*row.file], row.line});
    at = row.called_from;
  }
  return chain;
}

}  // namespace warpscope
