#pragma once

#include "engine/copies/saved_launch.h"
#include "engine/copies/store.h"
#include "engine/core/collection_mode.h"
#include "engine/core/mode_environment.h"

namespace warpscope {

// `warpscope capture`: copies what the first selected launch reaches, before and after the program runs it. It only
// reads, replays nothing, and needs no counters.
class SaveMode final : public CollectionMode {
 public:
  SaveMode(const ModeEnvironment& env, std::filesystem::path folder) : env_(env), folder_(std::move(folder)) {}

  bool passes_over(const Device& device, const KernelFunction& function) override;
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;

 private:
  Reason await_quiet(Gate::Lock& lock, const Submission& submission);
  [[nodiscard]] std::uint64_t room_left(Device& device) const;
  void copy_before(Gate::Lock& lock, const Submission& submission);
  void copy_after(Gate::Lock& lock, const Submission& submission);
  // Any failure ends the collection, with its reason.
  void attempt(const Submission& submission, const std::function<void()>& copy);

  ModeEnvironment env_;
  std::filesystem::path folder_;
  bool has_chosen_ = false;
  std::optional<std::uint32_t> under_way_;  // The correlation of the chosen call, between its two copies.
  std::optional<Store> store_;
  SavedLaunch saved_;
};

}  // namespace warpscope
