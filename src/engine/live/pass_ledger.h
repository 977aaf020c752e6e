#pragma once

#include <map>

#include "spool/spool.h"

namespace warpscope {

// A kernel and the shape that it was launched with.
struct KernelShape {
  std::string kernel;
  Dim3 grid;
  Dim3 block;

  auto operator<=>(const KernelShape&) const = default;
};

// Which passes each launch has had, in the modes that take one pass from each run or step of the program. It is kept
// in the run folder, so that the next run's process goes on from it.
class PassLedger {
 public:
  // Launches are matched between rounds by name, shape and order.
  struct Key {
    KernelShape shape;
    std::uint64_t occurrence = 0;

    auto operator<=>(const Key&) const = default;
  };
  struct Entry {
    std::optional<LaunchId> row;  // None if the launch is not selected.
    bool passed_hang_check = false;
    bool excluded = false;
    bool timed = false;
    std::uint32_t passes_done = 0;
    // Where its passes so far are: one of the `ranges` ranges in some counter data.
    std::uint64_t counter_data = 0;
    std::uint32_t range = 0;
    std::uint32_t ranges = 0;
    std::uint32_t capacity = 0;
  };

  explicit PassLedger(std::filesystem::path stem);

  // The key of the next such launch in this round.
  Key next_key(KernelShape shape);
  void begin_round() { occurrences_.clear(); }

  [[nodiscard]] const Entry* find(const Key& key) const;
  // Counter data that no entry uses any more is deleted.
  void put(const Key& key, const Entry& entry);

  std::uint64_t store_counter_data(const Bytes& data);
  [[nodiscard]] Bytes load_counter_data(std::uint64_t number) const;

 private:
  void apply(const Key& key, const Entry& entry);
  [[nodiscard]] std::filesystem::path path_of(std::uint64_t number) const;

  std::filesystem::path stem_;
  spool::FrameWriter log_;
  std::map<Key, Entry> entries_;
  std::map<KernelShape, std::uint64_t> occurrences_;
  std::map<std::uint64_t, std::size_t> users_;  // Of each counter data.
  std::uint64_t last_counter_data_ = 0;
};

}  // namespace warpscope
