#pragma once

#include <map>
#include <string>

#include "base/basics.h"

namespace warpscope {

// PC samples by stall reason, such as "long_scoreboard".
using Stalls = std::map<std::string, std::uint64_t>;

struct CodeAddress {
  std::string function;  // The mangled name of the kernel or device function.
  std::uint32_t offset = 0;

  auto operator<=>(const CodeAddress&) const = default;
};

struct PcSamples {
  std::map<CodeAddress, Stalls> stalls;
  std::uint64_t total = 0;  // Includes the dropped samples and those that fell outside the kernel's code.
  std::uint64_t dropped = 0;
  std::uint64_t period_cycles = 0;
  std::uint32_t runs = 0;
};

struct InstructionCounts {
  std::uint64_t executed = 0;  // Warp instructions.
  std::uint64_t active_threads = 0;
  std::uint64_t enabled_threads = 0;  // Active, and not turned off by a predicate.
  std::uint64_t global_sectors = 0;
  std::uint64_t ideal_global_sectors = 0;
  std::uint64_t local_sectors = 0;
  std::uint64_t shared_wavefronts = 0;
  std::uint64_t ideal_shared_wavefronts = 0;

  InstructionCounts& operator+=(const InstructionCounts& other) {
    executed += other.executed;
    active_threads += other.active_threads;
    enabled_threads += other.enabled_threads;
    global_sectors += other.global_sectors;
    ideal_global_sectors += other.ideal_global_sectors;
    local_sectors += other.local_sectors;
    shared_wavefronts += other.shared_wavefronts;
    ideal_shared_wavefronts += other.ideal_shared_wavefronts;
    return *this;
  }
};

using CountsByInstruction = std::map<CodeAddress, InstructionCounts>;

struct TimedValue {
  std::uint64_t time_ns = 0;
  double value = 0;
};

// Counters sampled on a timer, by metric name.
using TimeSeries = std::map<std::string, std::vector<TimedValue>>;

// A track is a series along a whole run, in which each value holds until the next point and NaN begins a gap. This
// gives its means over about `most` equal steps. A step that is mostly a gap stays one.
std::vector<TimedValue> thinned(const std::vector<TimedValue>& track, std::size_t most);

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

struct Instruction {
  static constexpr std::uint32_t kBytes = 16;

  std::uint32_t offset = 0;
  std::string sass;                  // Empty without a disassembler.
  std::uint64_t control = 0;         // The upper half of the encoding, which holds the scoreboard fields.
  std::vector<SourceLine> lines;     // The inline chain, innermost first. Empty without line information.
  std::uint32_t live_registers = 0;  // Known only in a function that uses local memory.
};

// A cubin, with the functions that were profiled.
struct Module {
  Bytes image;
  std::map<std::string, std::vector<Instruction>> functions;
};

// Identifies a cubin by its content: CUPTI's checksum of it.
using ModuleId = std::uint64_t;

}  // namespace warpscope
