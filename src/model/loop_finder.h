#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

namespace warpscope {

// A piece of GPU work, as the search for a loop sees it.
struct Event {
  std::uint64_t token = 0;   // The same for work from the same place in the program.
  std::uint64_t kernel = 0;  // These two are hashes, of its name and of the buffers that it is given.
  std::uint64_t arguments = 0;
  std::uint64_t time_ns = 0;  // When the GPU began it, less the time that was no part of the program's own run.
  bool can_begin_step = false;
  bool has_stack = false;  // If not, its token goes by the kernel's name, which may change with the size of the data.
  bool is_in_optimizer = false;
  bool is_backward = false;
};

// The token of the first work in a region that the user has marked.
constexpr std::uint64_t kMarkedStart = 1;

// A step begins at the first launch in each run of its anchor's token. Where all work has one token, it begins at every
// n-th launch instead.
struct Loop {
  std::uint64_t anchor = 0;
  std::size_t every = 0;                     // That n, or 0.
  std::vector<std::size_t> starts;           // Of its latest steps that are alike. The last one is still under way.
  std::uint64_t held_ns = 0;                 // The time of those that are complete.
  std::size_t length = 0;                    // Of a typical step, in pieces of work.
  std::unordered_set<std::uint64_t> tokens;  // Of that step, and of what else its steps did.

  std::unordered_set<std::uint64_t> kernels;  // Of that step.
  bool trains = false;                        // That step has an optimizer's work, and other work too.
  bool has_backward_pass = false;
  bool is_uneven = false;  // Many of its latest steps are much longer or shorter than that one.

  // Whether its step is several times as long as the other's, and runs nearly all of the same kernels.
  [[nodiscard]] bool encloses(const Loop& inner) const;
  // Whether its step is mostly many rounds of a training loop, as an epoch with an evaluation at its end is.
  [[nodiscard]] bool is_epoch_of(const Loop& inner) const;
  // Whether its step is an optimizer's, and the other's only adds up gradients for it.
  [[nodiscard]] bool accumulates(const Loop& inner) const {
    return trains && inner.has_backward_pass && !inner.trains && encloses(inner);
  }
  // Whether it is the same loop as another, seen at another time.
  [[nodiscard]] bool is_same_as(const Loop& other) const;
  [[nodiscard]] std::uint64_t period_ns() const { return held_ns / (starts.size() - 1); }
};

// Logging adds a line or two to some steps. More than this many new places mean that the loop has been left.
constexpr std::size_t kMostUnknownSites = 4;

// A loop of fewer training steps, such as a GAN's for its critic, is part of a larger step.
constexpr std::size_t kFewestStepsInEpoch = 10;
// If more than the rest lies between its steps, the whole epoch is the step, so that the answer covers that too.
constexpr double kLeastOfEpochInSteps = 0.8;

// The loop that has held the most time without a break, among those of at least `fewest_steps`. With `must_go_on`, the
// work must end within it.
std::optional<Loop> find_loop(std::span<const Event> events, std::size_t fewest_steps, bool must_go_on);

}  // namespace warpscope
