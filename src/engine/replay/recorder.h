#pragma once

#include <set>

#include "engine/core/mode_environment.h"
#include "engine/replay/block_store.h"

namespace warpscope {

// Where some work can be replayed, once its context can address visible memory. A window holds only one of the two
// kinds.
struct Placement {
  bool has_users_kernel = false;   // It may hide a pointer from every scan, so only the runner may replay it.
  bool needs_own_context = false;  // The runner cannot run it.
};

// The work that the program submitted since a snapshot.
struct Window {
  std::uint64_t serial = 0;
  Device* device = nullptr;
  BlockStore* store = nullptr;
  Clock::time_point opened;
  Snapshot start;
  std::vector<Operation> operations;
  std::size_t kernels = 0;
  std::size_t selected = 0;
  std::size_t unselected_run = 0;
  std::uint64_t staged_bytes = 0;
  Span staging;
  Placement placement;
  bool needs_scan = false;  // Memory has become visible since the scan for stored pointers.
  // A replay can order atomics differently, and what the host does after a download may depend on that order. So the
  // program's own state is saved before the next operation.
  struct Checkpoint {
    std::size_t operations_before = 0;
    Snapshot state;
  };
  bool needs_checkpoint = false;
  std::vector<Checkpoint> checkpoints;
  std::size_t resumed_at = 0;  // The operation after the latest checkpoint's copies, which displace the cache.

  // Under --cache-control none, a window also holds the launches that lead up to selected ones. To stay short without
  // losing them, it keeps a later state that it can start from, once there are enough operations after that.
  std::optional<Checkpoint> later_start;
  bool is_only_lead_in = false;
};

// Keeps the open window, and the device memory that windows need. Needs the gate's lock.
class Recorder {
 public:
  struct Assessment {
    Reason hazard;  // Why no window can hold it.

    std::uint64_t upload_bytes = 0;
    Placement placement;
  };

  Recorder(const ModeEnvironment& env, const ReplayLimits& limits) : env_(env), limits_(limits) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  // Freeing waits for the GPU, so the process must be at rest.
  ~Recorder();

  [[nodiscard]] Window* window() { return window_.get(); }

  Assessment assess(const Submission& submission);
  // A kernel has faulted in the runner, in a window. Its later launches are kept out of the runner's windows.
  void note_fault_on_copies(const std::string& kernel) { faulted_on_copies_.insert(kernel); }
  [[nodiscard]] bool fits(const Submission& submission, const Assessment& assessment) const;

  // The process must be at rest. Throws Error if there is no room for the snapshot.
  void open(Device& device);
  // It too needs the process at rest, and room.
  void add_checkpoint();
  // The same, with copies in the window that make a replay go on from the checkpoint. Returns false, and adds none, if
  // they would cost more than a new window.
  bool add_resuming_checkpoint();
  // Drops the operations before the window's later start, and makes the present state its later start. What stays
  // becomes a lead-in with no rows. The process must be at rest. Throws Error if there is no room.
  void move_up();

  // Takes a submission that fits into the window: `reserve` before the driver runs it and `append` after. They
  // return false if the window cannot hold it after all.
  bool reserve(Submission& submission, const Assessment& assessment);
  bool append(Submission& submission);
  // Adds new memory to the open window's snapshot. Throws Error if it cannot.
  void join(const Region& region);
  std::unique_ptr<Window> take() { return std::move(window_); }
  void put_back(std::unique_ptr<Window> window) { window_ = std::move(window); }

  [[nodiscard]] std::uint64_t device_bytes_held() const;
  // Whether freeing what windows keep on the device could matter to an allocation of this size.
  [[nodiscard]] bool is_in_the_way(Device& device, std::optional<std::uint64_t> bytes) const;
  // These need no window to be open.
  void release_device_memory();
  void release_everything();
  void forget(Device& device);

 private:
  struct Workspace {
    Device* device = nullptr;
    std::unique_ptr<BlockStore> store;
    std::optional<Address> staging;
  };

  Reason hazard_of_kernel(const Device& device, const KernelWork& kernel);
  Reason place_kernel(const Device& device, const KernelWork& kernel, Placement& placement);
  Reason hazard_of_write(const Device& device, Address to) const;
  Reason hazard_of_copy(const Device& device, const CopyWork& copy, Assessment& assessment);
  void release(Workspace& workspace) const;

  ModeEnvironment env_;
  ReplayLimits limits_;
  std::map<Handle, Workspace> workspaces_;  // By context.
  std::unique_ptr<Window> window_;
  std::uint64_t next_serial_ = 0;
  std::set<std::string> faulted_on_copies_;
};

// All that only the context's kernels can change. Nothing else is ever put back.
Snapshot take_snapshot(BlockStore& store, Device& device, const MemoryMap& memory);

}  // namespace warpscope
