#include "view/memory.h"

#include <fmt/format.h>

#include "view/quantity.h"
#include "view/values.h"

namespace warpscope::view {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, kMemoryRoles> kRoleNames = {{
    {"weights", "weights"},
    {"gradients", "gradients"},
    {"optimizer_state", "optimizer state"},
    {"activations", "activations"},
    {"other_tensors", "other tensors"},
    {"earlier_tensors", "tensors from before the attach"},
    {"allocations", "your own allocations"},
    {"pools", "a framework's pool"},
    {"libraries", "libraries' own memory"},
}};

std::string sentence_on_failure(const Profile& profile, const MemoryUse& use) {
  const MemoryUse::Failure& failure = use.failure;
  const std::uint64_t free_bytes = use.capacity_bytes - std::min(use.capacity_bytes, used_bytes_at(failure.moment));
  const std::string line = profile.call_sites[failure.site].users_line();
  std::string cause = "Fragmentation was not the cause.";
  if (failed_by_fragmentation(use)) {
    cause = fmt::format("The cause is fragmentation: {} more lay in PyTorch's cache, in pieces that were too small.",
                        say_bytes(failure.moment.cached_bytes));
  } else if (free_bytes >= failure.requested_bytes) {
    cause = "That would have been enough, so a limit may be set, or another process took the room for a moment.";
  }
  return fmt::format("Out of memory{}: {} asked for {}, and {} was free. {}",
                     failure.count > 1 ? fmt::format(", {} times. The last time", failure.count) : "",
                     line.empty() ? "the program" : line, say_bytes(failure.requested_bytes), say_bytes(free_bytes),
                     cause);
}

}  // namespace

std::string say_bytes(std::uint64_t bytes) { return say_amount(static_cast<double>(bytes), "B"); }
std::string_view key_of(MemoryRole role) { return kRoleNames.at(static_cast<std::size_t>(role)).first; }
std::string_view words_of(MemoryRole role) { return kRoleNames.at(static_cast<std::size_t>(role)).second; }

std::vector<MemoryPart> parts_of(const MemoryAnswer& answer) {
  std::vector<MemoryPart> parts;
  for (std::size_t role = 0; role < kMemoryRoles; ++role)
    parts.push_back({kRoleNames.at(role).first, kRoleNames.at(role).second, answer.parts.at(role)});
  parts.push_back({"cache", "PyTorch's cache, which no tensor uses", answer.moment->cached_bytes});
  parts.push_back({"other",
                   answer.use->is_late ? "earlier allocations, code, contexts and other processes"
                                       : "code, contexts, graphs and other processes",
                   answer.moment->other_bytes});
  std::erase_if(parts, [](const MemoryPart& part) { return part.bytes == 0; });
  return parts;
}

std::vector<std::string> overview_of(const Profile& profile, const MemoryAnswer& answer) {
  std::vector<std::string> lines;
  const MemoryUse& use = *answer.use;
  if (answer.is_of_failure()) lines.push_back(sentence_on_failure(profile, use));
  lines.push_back(
      fmt::format("The program's live memory peaks at {} on {}.", say_bytes(answer.peak_bytes), answer.gpu->info.name));
  if (use.capacity_bytes > 0) {
    lines.push_back(fmt::format("{}, {} of the GPU's {} is in use ({}), and {} is free.",
                                answer.is_of_failure() ? "When it runs out" : "At that moment",
                                say_bytes(answer.used_bytes), say_bytes(use.capacity_bytes),
                                say_percent(ratio(answer.used_bytes, use.capacity_bytes)),
                                say_bytes(answer.free_bytes())));
  }
  return lines;
}

std::vector<std::string> notes_of(const Profile& profile, const MemoryAnswer& answer) {
  std::vector<std::string> notes;
  const MemoryUse& use = *answer.use;
  if (use.failure.count > 0 && !answer.is_of_failure())
    notes.push_back(sentence_on_failure(profile, use) + " The program went on.");
  if (use.is_late)
    notes.emplace_back("What was allocated before the attach has no line, and steps are counted from the attach.");
  if (use.capacity_bytes == 0)
    notes.emplace_back("The driver could not be asked, so the GPU's size and its other uses are not known.");
  if (answer.bytes_of(MemoryRole::kPools) > 0)
    notes.emplace_back(
        "warpscope cannot see into the pools of JAX and CuPy. A pool's line is the one that made it grow, and much of "
        "it may be unused.");
  if (use.managed_bytes > 0)
    notes.push_back(fmt::format(
        "The program allocated {} of managed memory, which has no line. What lay on the GPU is counted with the code.",
        say_bytes(use.managed_bytes)));
  if (const auto all = std::ranges::count_if(profile.gpus, [](const Gpu& gpu) { return gpu.memory.has_value(); });
      all > 1) {
    notes.push_back(fmt::format("This is the fullest of {} GPUs or processes: device {} of {}.", all,
                                answer.gpu->info.ordinal, label_of(profile.processes[answer.gpu->process])));
  }
  return notes;
}

std::string_view rule_of(const MemoryChange& change) {
  constexpr std::array<std::string_view, 5> kRules = {"growing-memory", "fragmentation", "unused-graph", "large-copy",
                                                      "kept-activations"};
  return kRules.at(static_cast<std::size_t>(change.rule));
}

std::string heading_of(const MemoryChange& change) {
  return fmt::format("[{}] {}: frees up to {}", rule_of(change),
                     change.stack.empty() ? "an unknown line" : describe(change.stack.front()),
                     say_bytes(change.frees_bytes));
}

std::string message_of(const MemoryChange& change) {
  using enum MemoryChange::Rule;
  switch (change.rule) {
    case kGrowth:
      return fmt::format(
          "Memory grows by {} in each step, most of it made here. At that rate the GPU is full at about step {}. {}",
          say_bytes(change.bytes_per_step), say_count(static_cast<double>(change.full_at_step)),
          change.adds_blocks ? remedy_in(change.framework, &Remedies::stop_growth)
                             : "The blocks get larger and not more, as those of a cache of keys and values do. If the "
                               "loop can last that long, limit their length or the batch.");
    case kFragmentation:
      return "Run with PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, which lets PyTorch join the pieces. The "
             "results do not change.";
    case kUnusedGraph:
      return "This call keeps its activations for a backward pass, and none was seen. If it only evaluates the model, "
             "put it under torch.no_grad(). The results do not change.";
    case kLargeCopy:
      return "One converted copy of a tensor, as .float() or autocast makes it, is this large. If the next operation "
             "can take the original type, leave the conversion out, which may change its rounding. Otherwise convert "
             "and use the tensor in slices, each under torch.utils.checkpoint.";
    case kKeptActivations:
      return "This call keeps its activations until the backward pass. Use a smaller batch and add up the gradients of "
             "several. Or recompute each layer with torch.utils.checkpoint, which costs one more forward pass.";
  }
  return "";
}

std::vector<std::string> path_of(const MemoryLine& holder) {
  constexpr std::size_t kDeepest = 64;
  std::vector<std::string> path{std::string(words_of(holder.role))};
  for (const Frame* frame : holder.site->users_frames()) {
    if (path.size() < kDeepest) path.push_back(describe(*frame));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace warpscope::view
