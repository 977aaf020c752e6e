#pragma once

#include <algorithm>

#include "model/profile.h"

namespace warpscope {

// What was measured at an instruction, or summed over several.
struct Heat {
  std::uint64_t samples = 0;
  std::uint64_t blamed = 0;  // The samples after each scoreboard stall has moved to what it waited for.
  Stalls stalls;
  Stalls waits;  // The same samples, by what was awaited.
  InstructionCounts counts;
  std::uint32_t live_registers = 0;  // The most at any of the instructions. 0 if unknown.

  Heat& operator+=(const Heat& other);
};

// In a kernel with specialised warps, producers start the copies and consumers multiply what those bring.
enum class Role : std::uint8_t { kAny, kProducer, kConsumer };

// What the sampler calls a wait for memory or at a barrier is one of these, where the code shows what is awaited.
constexpr const char* kAsyncCopyWait = "async_copy";
constexpr const char* kWgmmaWait = "wgmma";
constexpr const char* kFreeSlotWait = "free_slot";  // A producer waits for consumers to finish with a buffer.

struct InstructionProfile : Heat {
  std::string function;
  Instruction code;
  std::optional<SourceLine> line;  // The user's own.
  Role role = Role::kAny;

  Stalls blamed_stalls;
  bool blame_inferred = false;  // Some of its blame is a share of a stall with several possible causes.

  [[nodiscard]] double blamed_for(const std::string& reason) const {
    const auto found = blamed_stalls.find(reason);
    return found != blamed_stalls.end() ? static_cast<double>(found->second) : 0;
  }
};

struct LineProfile : Heat {
  SourceLine line;
};

// A launch's samples and counts, joined with its code.
struct SourceProfile {
  std::vector<InstructionProfile> instructions;  // In order of function and offset.
  std::vector<LineProfile> lines;                // The most sampled first.
  Heat sum;
  std::map<Role, Heat> roles;
  std::uint64_t taken = 0;  // All samples: those of `sum`, the dropped ones and those outside the kernel's code.
  std::uint64_t dropped = 0;
  std::uint64_t unblamed = 0;  // Scoreboard stalls with no cause found. With `sum.blamed` they make `sum.samples`.
  std::uint64_t period_cycles = 0;
  std::size_t distinct_pcs = 0;
  bool has_sass = false;

  [[nodiscard]] bool has_counts() const { return sum.counts.executed > 0; }
  [[nodiscard]] std::uint64_t unattributed() const { return taken - std::min(taken, dropped + sum.samples); }
  [[nodiscard]] double share(std::uint64_t samples) const;
  // Half the width of the 95% confidence interval of that share.
  [[nodiscard]] double uncertainty(std::uint64_t samples) const;
  [[nodiscard]] std::vector<const InstructionProfile*> hottest(std::size_t most) const;
  // Executed warp instructions, the most frequent first.
  [[nodiscard]] std::vector<std::pair<std::string, std::uint64_t>> opcode_mix() const;
};

std::optional<SourceProfile> source_profile_of(const Profile& profile, const Launch& launch);

// The innermost line of an inline chain that is not in a header of CUDA, the system or a framework.
std::optional<SourceLine> users_line(const std::vector<SourceLine>& chain);

// "zoo.cu"
std::string file_name_of(const SourceLine& line);

}  // namespace warpscope
