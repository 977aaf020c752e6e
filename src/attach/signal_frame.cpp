#include "attach/signal_frame.h"

#include <cpuid.h>
#include <ucontext.h>

#include <algorithm>
#include <csignal>
#include <cstring>

namespace warpscope::attach {
namespace {

// The kernel's struct begins as this one does.
struct FrameHead {
  Address return_address;
  ucontext_t context;
};

constexpr std::size_t kExtendedAlignment = 64;
constexpr std::size_t kSoftwareBytesOffset = 464;

template <class Value>
Value value_at(const Bytes& bytes, std::size_t offset) {
  Value value{};
  std::memcpy(&value, &bytes.at(offset), sizeof value);
  return value;
}

// A signal frame has marks around this state, and ptrace gives the CPU's features in their place.
Bytes marked_for_signal(Bytes extended) {
  constexpr std::size_t kFeaturesInUseOffset = 512;
  constexpr unsigned kXsaveLeaf = 0xd;
  constexpr unsigned kTileData = 18;
  auto features = value_at<std::uint64_t>(extended, kSoftwareBytesOffset);
  // The kernel has room for AMX's tiles only in a thread that has used them, and ignores a larger frame.
  const std::uint64_t unused = features & ~value_at<std::uint64_t>(extended, kFeaturesInUseOffset);
  if ((unused >> kTileData & 1U) != 0) {
    unsigned bytes = 0;
    unsigned offset = 0;
    unsigned ignored = 0;
    __get_cpuid_count(kXsaveLeaf, kTileData, &bytes, &offset, &ignored, &ignored);
    extended.resize(offset);
    features &= ~(std::uint64_t{1} << kTileData);
  }
  const auto bytes = static_cast<std::uint32_t>(extended.size());
  const std::uint32_t end_mark = FP_XSTATE_MAGIC2;
  const _fpx_sw_bytes marks{FP_XSTATE_MAGIC1, static_cast<std::uint32_t>(bytes + sizeof end_mark), features, bytes, {}};
  extended.resize(bytes + sizeof end_mark);
  std::memcpy(&extended[kSoftwareBytesOffset], &marks, sizeof marks);
  std::memcpy(&extended[bytes], &end_mark, sizeof end_mark);
  return extended;
}

ucontext_t context_of(const ThreadState& state) {
  constexpr unsigned kStackSegmentShift = 48;
  const user_regs_struct& from = state.registers;
  ucontext_t context{};
  // The kernel ignores flags that contradict each other, and so leaves the thread's alternate stack as it is.
  context.uc_stack.ss_flags = SS_DISABLE | SS_ONSTACK;
  std::memcpy(&context.uc_sigmask, &state.blocked_signals, sizeof state.blocked_signals);
  // In the order of REG_R8 to REG_CSGSFS.
  const unsigned long long registers[] = {from.r8,
                                          from.r9,
                                          from.r10,
                                          from.r11,
                                          from.r12,
                                          from.r13,
                                          from.r14,
                                          from.r15,
                                          from.rdi,
                                          from.rsi,
                                          from.rbp,
                                          from.rbx,
                                          from.rdx,
                                          from.rax,
                                          from.rcx,
                                          from.rsp,
                                          from.rip,
                                          from.eflags,
                                          from.cs | from.ss << kStackSegmentShift};
  std::ranges::copy(registers, context.uc_mcontext.gregs);
  return context;
}

}  // namespace

SignalFrame make_signal_frame(const ThreadState& state, Address top, Address signal_return) {
  const Bytes extended = marked_for_signal(state.extended);
  const Address extended_address = (top - extended.size()) / kExtendedAlignment * kExtendedAlignment;
  // A function expects its return address 8 bytes below a multiple of 16.
  const std::size_t head_bytes = round_up(sizeof(FrameHead), 2 * sizeof(Address)) + sizeof(Address);
  FrameHead head{signal_return, context_of(state)};
  head.context.uc_mcontext.fpregs = reinterpret_cast<fpregset_t>(extended_address);

  SignalFrame frame{extended_address - head_bytes, Bytes(head_bytes + extended.size())};
  std::memcpy(frame.content.data(), &head, sizeof head);
  std::memcpy(&frame.content[head_bytes], extended.data(), extended.size());
  return frame;
}

// A frame points to its own extended state, a little above it, and that begins with a mark.
bool holds_signal_frame(std::span<const Address> stack, Address address) {
  constexpr std::size_t kFarthestWords = 128;
  for (std::size_t index = 0; index < stack.size(); ++index) {
    const std::size_t target = (stack[index] - address) / sizeof(Address);
    const std::size_t mark = target + kSoftwareBytesOffset / sizeof(Address);
    if (target > index && target < index + kFarthestWords && mark < stack.size() &&
        static_cast<std::uint32_t>(stack[mark]) == FP_XSTATE_MAGIC1)
      return true;
  }
  return false;
}

}  // namespace warpscope::attach
