#include "run/early_disassembly.h"

#include <utility>

#include "run/symbolize.h"

namespace warpscope::run {

void EarlyDisassembly::add(const record::Sampled& sampled, const Bytes& cubin) {
  bool is_new = false;
  for (const auto& [address, stalls] : sampled.samples.stalls)
    is_new |= seen_functions_.emplace(sampled.module, address.function).second;
  if (!is_new) return;
  if (!next_batch_.modules.contains(sampled.module)) next_batch_.modules[sampled.module].image = cubin;
  SourceData& source = next_batch_.launches.emplace_back().source.emplace();
  source.module = sampled.module;
  source.samples = sampled.samples;
}

// The batch is thrown away with its notices. What fails here fails again for the real profile, which then says so.
void EarlyDisassembly::go_on() {
  const bool is_busy = under_way_.valid() && under_way_.wait_for(Duration()) != std::future_status::ready;
  if (is_busy || next_batch_.launches.empty()) return;
  under_way_ = std::async(std::launch::async, [batch = std::exchange(next_batch_, {}), scratch = scratch_]() mutable {
    symbolize(batch, scratch);
  });
}

void EarlyDisassembly::finish() {
  next_batch_ = {};
  if (under_way_.valid()) under_way_.wait();
}

}  // namespace warpscope::run
