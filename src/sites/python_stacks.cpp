#include "sites/python_stacks.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/uio.h>
#include <unistd.h>

#include <boost/locale/encoding_utf.hpp>

#include "base/hash.h"
#include "model/metrics.h"

namespace warpscope {

// Offsets into the structs of one version, on x86-64 and AArch64. They do not change within a minor version.
struct PythonStacks::Layout {
  int minor;
  // In the thread's state. Before 3.13 and from 3.11 on, it leads to a struct that holds the frame at
  // `frame_in_holder`.
  std::size_t frame;
  std::optional<std::size_t> frame_in_holder;
  // In a frame.
  std::size_t previous;
  std::size_t code;
  std::size_t instruction;
  std::optional<std::size_t> owner;
  std::size_t locals;
  // In a code object.
  std::size_t file_name;
  std::size_t function_name;
  std::size_t first_line;
  std::size_t line_table;
  std::size_t local_names;
  std::size_t bytecode;  // 0 where a frame holds the instruction's index and not its address.
  // Where a string's characters begin.
  std::size_t ascii_text;
  std::size_t other_text;
  // From 3.14 on, in the table for debuggers at the start of _PyRuntime: where it gives the offset of the garbage
  // collector's state in an interpreter, and that of the flag in this state.
  std::size_t garbage_collector = 0;
  std::size_t collecting = 0;
};

namespace {
using Access = PythonStacks::Access;

constexpr PythonStacks::Layout kLayouts[] = {
    {9, 24, {}, 24, 32, 104, {}, 360, 104, 112, 40, 120, 72, 0, 48, 72},
    {10, 24, {}, 24, 32, 96, {}, 352, 104, 112, 40, 120, 72, 0, 48, 72},
    {11, 56, 8, 48, 32, 56, 69, 72, 112, 128, 72, 136, 96, 184, 48, 72},
    {12, 56, 0, 8, 0, 56, 70, 72, 112, 128, 68, 136, 96, 192, 40, 56},
    {13, 72, {}, 8, 0, 56, 70, 72, 112, 128, 68, 136, 96, 200, 40, 56},
    {14, 72, {}, 8, 0, 56, 74, 80, 112, 128, 68, 136, 96, 208, 40, 56, 88, 656},
    {15, 72, {}, 8, 0, 56, 74, 80, 112, 128, 68, 136, 96, 208, 40, 56, 88, 760},
};

constexpr std::size_t kMostPythonFrames = 256;
constexpr std::size_t kLengthOffset = 16;  // In strings and in bytes objects.

// What cannot be read is left as zeros.
void read_bytes(Address address, void* into, std::size_t bytes, Access access) {
  if (access == Access::kOwnThread) {
    std::memcpy(into, reinterpret_cast<const void*>(address), bytes);
    return;
  }
  const iovec to{into, bytes};
  const iovec from{reinterpret_cast<void*>(address), bytes};
  process_vm_readv(getpid(), &to, 1, &from, 1, 0);
}

template <class Value>
Value value_at(Address address, Access access) {
  Value value{};
  read_bytes(address, &value, sizeof value, access);
  return value;
}

template <class Unit>
std::vector<Unit> units_of(Address object, std::size_t start, std::size_t most, Access access) {
  std::vector<Unit> units(std::min(value_at<std::size_t>(object + kLengthOffset, access), most));
  if (!units.empty()) read_bytes(object + start, units.data(), units.size() * sizeof(Unit), access);
  return units;
}

std::string python_text(Address object, const PythonStacks::Layout& layout, Access access) {
  constexpr std::size_t kLongestText = 4096;
  constexpr std::size_t kStateOffset = 32;
  constexpr unsigned kIsCompact = 0x20;
  constexpr unsigned kIsAscii = 0x40;
  const unsigned state = value_at<std::uint8_t>(object + kStateOffset, access);
  if ((state & kIsCompact) == 0) return "?";
  const std::size_t start = (state & kIsAscii) != 0 ? layout.ascii_text : layout.other_text;
  const auto as_utf8 = [](const auto& units) {
    return boost::locale::conv::utf_to_utf<char>(std::u32string(units.begin(), units.end()));
  };
  const unsigned bytes_per_character = (state >> 2U) & 7U;
  if (bytes_per_character == 1) return as_utf8(units_of<std::uint8_t>(object, start, kLongestText, access));
  if (bytes_per_character == 2) return as_utf8(units_of<std::uint16_t>(object, start, kLongestText, access));
  return as_utf8(units_of<std::uint32_t>(object, start, kLongestText, access));
}

// Up to 3.10 the table is pairs of steps, in bytecode and in lines. 3.9 gives where a line starts, and 3.10 where it
// ends.
std::int64_t lines_on_in_pairs(const Bytes& table, std::int64_t offset, bool gives_ends) {
  constexpr std::int8_t kNoLine = -128;
  std::int64_t lines = 0;
  std::int64_t reached = 0;
  for (std::size_t at = 0; at + 1 < table.size(); at += 2) {
    const auto step = static_cast<std::int8_t>(table[at + 1]);
    reached += table[at];
    if (!gives_ends && reached > offset) break;
    if (!gives_ends || step != kNoLine) lines += step;
    if (reached > offset) break;
  }
  return lines;
}

// From 3.11 on, an entry begins with a byte that has its top bit set, and holds the entry's form and its length in
// instructions. Two forms go on with a signed step in lines, six bits to a byte. Three others are steps of 0, 1 and 2.
std::int64_t lines_on_in_entries(const Bytes& table, std::int64_t index) {
  constexpr unsigned kStartsEntry = 0x80;
  constexpr unsigned kHasMore = 0x40;
  constexpr unsigned kFirstSmallStep = 10;
  constexpr unsigned kFirstWithNumber = 13;
  constexpr unsigned kNoLocation = 15;
  std::int64_t lines = 0;
  std::int64_t reached = 0;
  for (std::size_t at = 0; at < table.size() && reached <= index; ++at) {
    if ((table[at] & kStartsEntry) == 0) continue;
    reached += (table[at] & 7U) + 1;
    const unsigned form = (table[at] >> 3U) & 15U;
    if (form >= kFirstSmallStep && form < kFirstWithNumber) lines += form - kFirstSmallStep;
    if (form < kFirstWithNumber || form == kNoLocation) continue;
    std::uint64_t number = 0;
    for (unsigned shift = 0; at + 1 < table.size() && shift < 32; shift += 6) {
      number |= std::uint64_t{table[++at] & (kHasMore - 1)} << shift;
      if ((table[at] & kHasMore) == 0) break;
    }
    lines += (number % 2 == 1 ? -1 : 1) * static_cast<std::int64_t>(number / 2);
  }
  return lines;
}

std::uint32_t python_line(Address code, std::int64_t instruction, const PythonStacks::Layout& layout, Access access) {
  constexpr std::size_t kBytesOffset = 32;
  constexpr std::size_t kLongestTable = 4 * kMiB;
  const Bytes table =
      units_of<std::uint8_t>(value_at<Address>(code + layout.line_table, access), kBytesOffset, kLongestTable, access);
  std::int64_t line = value_at<int>(code + layout.first_line, access);
  if (layout.minor == 9) line += lines_on_in_pairs(table, instruction, false);
  if (layout.minor == 10) line += lines_on_in_pairs(table, 2 * instruction, true);
  if (layout.minor > 10) line += lines_on_in_entries(table, instruction);
  return static_cast<std::uint32_t>(std::max<std::int64_t>(line, 1));
}
}  // namespace

PythonStacks::PythonStacks() {
  const auto get_version = reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "Py_GetVersion"));
  if (get_version == nullptr) return;
  const std::string text = get_version();
  version_ = text.substr(0, text.find(' '));
  // A build with no GIL lays its objects out differently.
  if (text.find("free-threading") != std::string::npos) {
    version_ += " with free threading";
    return;
  }
  state_of_thread_ = reinterpret_cast<decltype(state_of_thread_)>(dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState"));
  is_initialised_ = reinterpret_cast<decltype(is_initialised_)>(dlsym(RTLD_DEFAULT, "Py_IsInitialized"));
  main_interpreter_ = reinterpret_cast<decltype(main_interpreter_)>(dlsym(RTLD_DEFAULT, "PyInterpreterState_Main"));
  runtime_ = reinterpret_cast<Address>(dlsym(RTLD_DEFAULT, "_PyRuntime"));
  if (state_of_thread_ == nullptr || is_initialised_ == nullptr) return;
  for (const Layout& layout : kLayouts) {
    if (version_.starts_with(fmt::format("3.{}.", layout.minor))) layout_ = &layout;
  }
}

Address PythonStacks::this_thread() const {
  return can_read() && is_initialised_() != 0 ? reinterpret_cast<Address>(state_of_thread_()) : 0;
}

// Calls `visit` with each frame, its code object and the place of its instruction.
template <class Visit>
void PythonStacks::walk(Address thread, Access access, Visit visit) const {
  constexpr std::uint8_t kFirstOwnerWithNoCode = 3;
  constexpr Address kTagBits = 3;
  if (thread == 0) return;
  const Layout& layout = *layout_;
  auto frame = value_at<Address>(thread + layout.frame, access);
  if (frame != 0 && layout.frame_in_holder) frame = value_at<Address>(frame + *layout.frame_in_holder, access);
  for (std::size_t depth = 0; frame != 0 && depth < kMostPythonFrames;
       ++depth, frame = value_at<Address>(frame + layout.previous, access)) {
    if (layout.owner && value_at<std::uint8_t>(frame + *layout.owner, access) >= kFirstOwnerWithNoCode) continue;
    const Address code = value_at<Address>(frame + layout.code, access) & ~kTagBits;
    if (code == 0) return;
    if (layout.bytecode == 0) {
      visit(frame, code, value_at<int>(frame + layout.instruction, access));
    } else {
      visit(frame, code,
            static_cast<std::int64_t>(value_at<Address>(frame + layout.instruction, access) - code - layout.bytecode) /
                2);
    }
  }
}

std::uint64_t PythonStacks::fingerprint(Address thread, Access access) const {
  std::uint64_t hash = 0;
  walk(thread, access, [&](Address /*frame*/, Address code, std::int64_t instruction) {
    // A code object that has been freed leaves its address to another, which has another table of lines.
    hash = mix_hash(mix_hash(hash, code), value_at<Address>(code + layout_->line_table, access) +
                                              (static_cast<std::uint64_t>(instruction) << 48U));
  });
  return hash;
}

std::vector<PythonStacks::Place> PythonStacks::places(Address thread, Access access) const {
  std::vector<Place> places;
  walk(thread, access, [&](Address /*frame*/, Address code, std::int64_t instruction) {
    places.push_back({code, value_at<Address>(code + layout_->line_table, access), instruction});
  });
  return places;
}

std::vector<Frame> PythonStacks::frames_at(std::span<const Place> places, Access access) const {
  std::vector<Frame> frames;
  for (const Place& place : places) {
    frames.push_back({python_text(value_at<Address>(place.code + layout_->file_name, access), *layout_, access),
                      python_line(place.code, place.instruction, *layout_, access),
                      python_text(value_at<Address>(place.code + layout_->function_name, access), *layout_, access)});
  }
  return frames;
}

// An interpreter's struct changes within a minor version. Before 3.14 the collector's state is known by a member that
// points back to its first generation, at a fixed distance.
Address PythonStacks::find_collecting_flag() const {
  constexpr std::size_t kWordsSearched = 2048;
  constexpr Address kBackToFirstGeneration = 72;
  constexpr Address kOnToFlag = 104;
  if (!can_read() || main_interpreter_ == nullptr || runtime_ == 0) return 0;
  const auto interpreter = reinterpret_cast<Address>(main_interpreter_());
  const auto word_at = [](Address address) { return value_at<Address>(address, Access::kOtherThread); };
  if (interpreter == 0) return 0;
  if (layout_->collecting != 0)
    return interpreter + word_at(runtime_ + layout_->garbage_collector) + word_at(runtime_ + layout_->collecting);
  for (Address member = interpreter; member < interpreter + kWordsSearched * sizeof(Address);
       member += sizeof(Address)) {
    if (word_at(member) == member - kBackToFirstGeneration) return member + kOnToFlag;
  }
  return 0;
}

bool PythonStacks::is_collecting_garbage(Address flag) {
  return flag != 0 && value_at<int>(flag, Access::kOtherThread) == 1;
}

std::string PythonStacks::text(Address string) const { return python_text(string, *layout_, Access::kOwnThread); }

PythonStacks::Locals PythonStacks::locals(std::size_t depth) const {
  Locals locals;
  std::size_t reached = 0;
  walk(this_thread(), Access::kOwnThread, [&](Address frame, Address code, std::int64_t /*instruction*/) {
    if (reached++ != depth) return;
    locals = {value_at<Address>(code + layout_->local_names, Access::kOwnThread), frame + layout_->locals};
    constexpr std::size_t kCellNamesOffset = 88;
    if (layout_->minor < 11) locals.cell_names = value_at<Address>(code + kCellNamesOffset, Access::kOwnThread);
  });
  return locals;
}

}  // namespace warpscope
