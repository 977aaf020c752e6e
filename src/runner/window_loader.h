#pragma once

#include "engine/replay/recorder.h"
#include "nvidia/texture_copies.h"
#include "runner/job_loader.h"

namespace warpscope::runner {

// A window of the program's, rebuilt in this process. While it lives, the program's addresses are mapped here, and
// `memory` lists them.
class LoadedWindow {
 public:
  // `trying` is told of each step before its module is loaded.
  LoadedWindow(JobLoader& loader, const Batch& batch, MemoryMap& memory,
               const std::function<void(std::size_t)>& trying);
  LoadedWindow(const LoadedWindow&) = delete;
  LoadedWindow& operator=(const LoadedWindow&) = delete;
  ~LoadedWindow();

  [[nodiscard]] Window& window() { return window_; }

 private:
  struct Move {
    Span from;
    Address to = 0;
  };

  void open_sources(JobLoader& loader, const WindowJob& job);
  void make_textures(const WindowJob& job, ByteView store);
  [[nodiscard]] std::map<Handle, Bytes> arrays_of(const std::map<Handle, Stored>& stored, ByteView store) const;
  // Where something of the collector's, or a module's variable, lies here. The program's own memory has not moved.
  [[nodiscard]] Address moved(Address address) const;
  void move_addresses(Work& work) const;
  [[nodiscard]] Snapshot snapshot_of(const std::vector<WindowJob::Block>& blocks) const;

  MemoryMap& memory_;
  std::unique_ptr<Guard> mappings_;
  nvidia::TextureCopies textures_;
  std::vector<std::shared_ptr<const void>> sources_;
  std::map<Address, Move> moves_;  // By their old starts.
  BlockStore store_;
  Window window_;
};

}  // namespace warpscope::runner
