#pragma once

#include <thread>

#include "engine/copies/messages.h"
#include "spool/spool.h"

namespace warpscope::runner {

// The runner's side of the two files. A thread of its own ends the process when the collector is gone, whatever the
// other threads are doing, and tells the collector that the runner lives.
class CollectorLink final : public RecordSink {
 public:
  explicit CollectorLink(const std::string& stem);

  // Waits for it. Throws Error if the collector is of another build.
  Batch next_batch();
  // These are thread-safe.
  void reply(const RunnerReply& reply);
  void emit(const Record& record) override { reply({record}); }
  // No clean-up is tried, since a kernel may be stuck.
  [[noreturn]] void end_with(const RunnerReply& last);

 private:
  void watch(const std::stop_token& stop);

  spool::FrameReader requests_;
  spool::FrameWriter replies_;
  bool has_checked_build_ = false;
  std::jthread watcher_;
};

}  // namespace warpscope::runner
