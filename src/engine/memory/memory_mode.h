#pragma once

#include <mutex>

#include "engine/core/collection_mode.h"
#include "engine/core/mode_environment.h"
#include "engine/memory/ledger.h"
#include "sites/allocator_hook.h"
#include "sites/native_stack.h"

namespace warpscope {

// `memory`: gives each allocation of the driver's, and each tensor of PyTorch's, to its call site. It never waits for
// the GPU, and takes none of its memory.
class MemoryMode final : public CollectionMode, private TensorListener {
 public:
  explicit MemoryMode(const ModeEnvironment& env);
  MemoryMode(const MemoryMode&) = delete;
  MemoryMode& operator=(const MemoryMode&) = delete;
  ~MemoryMode() override { stop_listening(); }

  bool passes_over(const Device& device, const KernelFunction& function) override;
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void memory_added(const Region& region) override;
  void make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) override;
  void ran_out_of_memory() override;
  void forget(Device& device) override;
  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;
  void stand_down() noexcept override { stop_listening(); }

 private:
  struct Request {
    std::uint32_t device = 0;
    std::uint64_t bytes = 0;
  };

  // These four come without the gate's lock.
  void allocated(std::uint32_t device, Address address, std::uint64_t bytes) override;
  void freed(std::uint32_t device, Address address) override;
  void ran_out(std::uint32_t device, std::uint64_t bytes) override;
  void totals_are(std::uint32_t device, std::uint64_t tensor_bytes, std::uint64_t segment_bytes) override;

  void stop_listening() noexcept;
  void ask_driver(std::uint32_t ordinal, bool in_any_case = false);
  void spool();
  [[nodiscard]] std::uint64_t now_ns() const { return static_cast<std::uint64_t>((Clock::now() - start_).count()); }

  ModeEnvironment env_;
  const Clock::time_point start_ = Clock::now();
  const bool is_late_ = env_.plan.attachment_ns > 0;
  DriverCallers callers_;
  std::map<std::uint32_t, Device*> devices_;   // A context of each GPU, in which to ask the driver.
  std::map<std::uint64_t, Request> requests_;  // Each thread's last.

  Clock::time_point next_spooling_;
  bool is_over_ = false;  // The launcher has switched collection off, and has taken the report.

  // No other lock is taken under it.
  std::mutex mutex_;
  std::map<std::uint32_t, MemoryLedger> ledgers_;  // By GPU.
};

}  // namespace warpscope
