#pragma once

#include <filesystem>

#include "recipes/program_facts.h"
#include "trials/statistics.h"

namespace warpscope::trials {

// What the probe in one process has sent.
struct ProbeLog {
  ProgramFacts facts;
  std::string unit;  // Of the marks.
  std::vector<Mark> marks;
  std::vector<double> values;  // Those to compare between runs. NaN stands for any that is not finite.
  bool is_finite = true;       // So are these values, and the later ones.
  std::uint64_t memory_bytes = 0;
};

// Writes the probe's modules into a folder, and returns the PYTHONPATH under which Python loads them.
std::string install_probe(const std::filesystem::path& folder);

// The probe watches the program only if this names a folder for its logs.
constexpr const char* kProbeLogsVariable = "WARPSCOPE_PROBE_FOLDER";

// Follows the files that the probes of a run's processes write.
class ProbeFollower {
 public:
  explicit ProbeFollower(std::filesystem::path logs) : logs_(std::move(logs)) {}

  // Reads what is new. Returns the log of the first process that has steps, or else of the first that has values or
  // places. That is the same rank of a job in every run.
  const ProbeLog& poll();

 private:
  struct Process {
    std::uint64_t bytes_read = 0;
    ProbeLog log;
  };

  std::filesystem::path logs_;
  std::map<std::uint64_t, Process> processes_;  // By ID.
  ProbeLog none_;
};

}  // namespace warpscope::trials
