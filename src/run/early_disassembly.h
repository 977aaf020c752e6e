#pragma once

#include <filesystem>
#include <future>
#include <set>

#include "model/profile.h"
#include "model/records.h"

namespace warpscope::run {

// Has sampled kernels disassembled while the program still runs, so that `symbolize` finds their listings in the
// scratch folder. It works on a thread of its own, on one batch at a time.
class EarlyDisassembly {
 public:
  explicit EarlyDisassembly(std::filesystem::path scratch) : scratch_(std::move(scratch)) {}

  void add(const record::Sampled& sampled, const Bytes& cubin);
  // Starts on what has been added, unless a batch is under way.
  void go_on();
  // Waits for the batch that is under way, and drops the rest. Call it before `symbolize`.
  void finish();

 private:
  std::filesystem::path scratch_;
  std::set<std::pair<ModuleId, std::string>> seen_functions_;
  Profile next_batch_;
  std::future<void> under_way_;
};

}  // namespace warpscope::run
