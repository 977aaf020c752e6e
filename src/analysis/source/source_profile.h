#pragma once

#include <algorithm>

#include "model/profile.h"

namespace warpscope {

// What was measured at an instruction, or summed over several.
struct Heat {
  std::uint64_t samples = 0;
  std::uint64_t blamed = 0;  // The samples after each scoreboard stall has moved to what it waited for.
  Stalls stalls;
  InstructionCounts counts;

  Heat& operator+=(const Heat& other);
};

struct InstructionProfile : Heat {
  std::string function;
  Instruction code;
  std::optional<SourceLine> line;  // The user's own.
  Stalls blamed_stalls;
  bool blame_inferred = false;  // Some of its blame is a share of a stall with several possible causes.
};

struct LineProfile : Heat {
  SourceLine line;
};

// A launch's samples and counts, joined with its code.
struct SourceProfile {
  std::vector<InstructionProfile> instructions;  // In order of function and offset.
  std::vector<LineProfile> lines;                // The most sampled first.
  Heat sum;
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
