// Chains of kernels that hand large tensors to each other through memory.
#include <numeric>
#include <set>

#include "analysis/changes/step_evidence.h"
#include "analysis/metrics/peaks.h"
#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/pytorch.h"
#include "model/frameworks/transformers.h"

namespace warpscope {
namespace {
using StepKernel = StepEvidence::Kernel;

// Below this, a kernel's time is that of being launched, which is another rule's business.
constexpr double kShortestWorthFusingNs = 4000;

// Whether it does little to each element that it reads.
bool can_be_fused(const StepEvidence& evidence, const StepKernel& kernel) {
  constexpr double kLeastDramLoad = 0.5;
  if (!fused_optimizer_for(*kernel.site).remedy.empty()) return false;
  if (kernel.is_users_own) return Load(evidence.analysis_of(kernel).view)[Unit::kDram] >= kLeastDramLoad;
  return is_light_on_each_element(kernel.name);
}

bool lie_in_one_function(const Frame& one, const Frame& other) {
  return one.file == other.file && one.function == other.function;
}

// Whether the first is launched from the second's function, or from a helper that this one calls with no framework
// between them. The top level of a script is no function that could be compiled.
bool is_within_function_of(const StepKernel& inner, const StepKernel& outer) {
  const Frame* first = inner.site->users_frame();
  const Frame* function = outer.site->users_frame();
  if (first == nullptr || function == nullptr) return first == function;
  if (lie_in_one_function(*first, *function)) return true;
  const Frame* end = std::find_if_not(first, inner.site->frames.data() + inner.site->frames.size(), is_users_frame);
  return function->function != "<module>" &&
         std::any_of(first, end, [&](const Frame& frame) { return lie_in_one_function(frame, *function); });
}

// A user can compile or rewrite one function with its helpers. Anything wider is a change to the whole model.
bool is_in_same_function(const StepKernel& one, const StepKernel& other) {
  return is_within_function_of(one, other) || is_within_function_of(other, one);
}

class ChainFinder {
 public:
  explicit ChainFinder(const StepEvidence& evidence)
      : evidence_(evidence), kernels_(evidence.kernels), chain_of_(kernels_.size()) {
    std::iota(chain_of_.begin(), chain_of_.end(), 0);
    for (std::size_t index = 0; index < kernels_.size(); ++index) by_call_[kernels_[index].call] = index;
  }

  // Each chain's kernels, in order.
  std::map<std::size_t, std::vector<std::size_t>> chains() {
    std::size_t run_start = 0;  // Nothing can be fused across other work that may need its result.
    std::vector<std::size_t> members;
    for (std::size_t index = 0; index < kernels_.size(); ++index) {
      if (!can_be_fused(evidence_, kernels_[index])) {
        run_start = index + 1;
        continue;
      }
      members.push_back(index);
      for (const std::size_t source : sources_of(index)) {
        if (source >= run_start && is_in_same_function(kernels_[source], kernels_[index]))
          chain_of_[root_of(source)] = root_of(index);
      }
    }
    std::map<std::size_t, std::vector<std::size_t>> by_root;
    for (const std::size_t index : members) by_root[root_of(index)].push_back(index);
    return by_root;
  }

  // Attention is a softmax between two batched products: the one that the chain reads, and the one that reads it.
  [[nodiscard]] std::vector<std::size_t> products_around(const std::vector<std::size_t>& chain) const {
    constexpr std::size_t kFarthestReader = 8;
    if (std::ranges::none_of(chain, [&](std::size_t index) { return is_softmax(kernels_[index].name); })) return {};
    std::vector<std::size_t> products;
    for (const std::size_t index : chain) {
      for (const std::size_t source : sources_of(index)) {
        if (products.empty() && is_batched_product(source)) products.push_back(source);
      }
    }
    for (std::size_t next = chain.back() + 1;
         products.size() == 1 && next < std::min(kernels_.size(), chain.back() + kFarthestReader); ++next) {
      const auto is_in_chain = [&](std::size_t source) { return std::ranges::count(chain, source) > 0; };
      if (is_batched_product(next) && std::ranges::any_of(sources_of(next), is_in_chain)) products.push_back(next);
    }
    return products.size() == 2 ? products : std::vector<std::size_t>{};
  }

 private:
  [[nodiscard]] bool is_batched_product(std::size_t index) const {
    return is_matrix_product(kernels_[index].name) && !is_unbatched_product(*kernels_[index].site);
  }

  [[nodiscard]] std::vector<std::size_t> sources_of(std::size_t index) const {
    std::vector<std::size_t> sources;
    for (const std::uint32_t call : evidence_.step.calls[kernels_[index].call].reads_from) {
      if (by_call_.contains(call)) sources.push_back(by_call_.at(call));
    }
    return sources;
  }

  std::size_t root_of(std::size_t index) {
    while (chain_of_[index] != index) index = chain_of_[index] = chain_of_[chain_of_[index]];
    return index;
  }

  const StepEvidence& evidence_;
  const std::vector<StepKernel>& kernels_;
  std::vector<std::size_t> chain_of_;
  std::map<std::size_t, std::size_t> by_call_;
};

// A fused attention still multiplies the matrices, at a lower rate than a plain product.
double fused_attention_ns(const StepEvidence& evidence, const StepKernel& product) {
  constexpr double kShareOfTensorPeak = 0.35;
  const std::optional<MatmulSizes> sizes = matmul_sizes_of(*product.site);
  if (!sizes || ProductName(product.name).has_fp32_inputs || tensor_peak(evidence.gpu()) <= 0) return product.time_ns;
  return std::min(product.time_ns, 1e9 * sizes->flops() / (kShareOfTensorPeak * tensor_peak(evidence.gpu())));
}

// The line that most of the chain's time is at.
CallSiteId costliest_site(const StepEvidence& evidence, const std::vector<std::size_t>& chain) {
  std::map<std::string, std::pair<double, CallSiteId>> by_line;
  for (const std::size_t index : chain) {
    const StepKernel& kernel = evidence.kernels[index];
    const Frame* frame = kernel.site->users_frame();
    auto& [time_ns, site] = by_line[frame != nullptr ? describe(*frame) : ""];
    time_ns += kernel.time_ns;
    site = kernel.launch->site.call_site;
  }
  return std::ranges::max_element(by_line, {}, [](const auto& entry) { return entry.second.first; })->second.second;
}

// Null if the chain lies in one function.
const Frame* outermost_function_of(const StepEvidence& evidence, const std::vector<std::size_t>& chain) {
  const StepKernel* outermost = &evidence.kernels[chain.front()];
  bool spans_functions = false;
  for (const std::size_t index : chain) {
    const StepKernel& kernel = evidence.kernels[index];
    const bool is_inside = is_within_function_of(kernel, *outermost);
    spans_functions |= !is_inside || !is_within_function_of(*outermost, kernel);
    if (!is_inside) outermost = &kernel;
  }
  return spans_functions ? outermost->site->users_frame() : nullptr;
}

void add_chain(const StepEvidence& evidence, const std::vector<std::size_t>& chain,
               const std::vector<std::size_t>& products, std::vector<Change>& changes) {
  const auto time_of = [&](std::size_t index) { return evidence.kernels[index].time_ns; };
  double total_ns = 0;
  for (const std::size_t index : chain) total_ns += time_of(index);
  if (total_ns < kShortestWorthFusingNs * static_cast<double>(chain.size()) || chain.size() + products.size() < 2)
    return;

  Change change = evidence.change_at(costliest_site(evidence, chain), "unfused-chain", UnfusedChain{});
  // One kernel still has to read and write about as much as the longest of them does.
  const std::size_t longest = std::ranges::max(chain, {}, time_of);
  for (const std::size_t index : chain) {
    if (index != longest || !products.empty())
      change.edits.push_back({evidence.kernels[index].call, CallEdit::Action::kRemoveWork});
  }
  // Calling compiled code costs the host about as much as a few launches.
  constexpr std::size_t kLaunchesInCompiledCall = 4;
  const std::size_t launches_kept = change.framework == &kPyTorch ? kLaunchesInCompiledCall : 1;
  for (const std::size_t index : std::span(chain).subspan(std::min(launches_kept, chain.size())))
    change.edits.push_back({evidence.kernels[index].call, CallEdit::Action::kRemoveLaunch});
  for (const std::size_t index : products) {
    const StepKernel& product = evidence.kernels[index];
    total_ns += product.time_ns;
    change.edits.push_back({product.call, CallEdit::Action::kShortenWork,
                            fused_attention_ns(evidence, product) / std::max(product.time_ns, 1.0)});
  }
  change.costs_ns = total_ns;
  auto& facts = std::get<UnfusedChain>(add_up(changes, std::move(change)).facts);
  facts.launches += chain.size() + products.size();
  if (const Frame* caller = outermost_function_of(evidence, chain)) facts.caller = caller->function;
  facts.is_attention = facts.is_attention || !products.empty();
  for (const std::size_t index : chain) {
    const CallSite& site = *evidence.kernels[index].site;
    if (!site.is_backward && !site.operators.empty() && std::ranges::count(facts.operators, site.operator_name()) == 0)
      facts.operators.emplace_back(site.operator_name());
  }
}

// Compiling costs time and can fail, so it is offered only where mending the worst few places would leave most undone.
// generate() has a change of its own, and a compiler does not make attention one kernel.
void add_whole_model(const StepEvidence& evidence, std::vector<Change>& changes) {
  constexpr std::size_t kFewestFunctions = 4;
  constexpr double kMostInOnePlace = 0.5;
  Change whole{.rule = "uncompiled-model", .framework = &kPyTorch};
  UncompiledModel facts;
  std::set<std::string> functions;
  double most_ns = 0;
  for (const Change& change : changes) {
    const auto& chain = std::get<UnfusedChain>(change.facts);
    const CallSite& site = evidence.profile.call_sites[evidence.step.calls[change.edits.at(0).call].site];
    const std::span<const Frame> callers = frames_outside_modules(site);
    if (chain.is_attention || callers.size() == site.frames.size() || is_generating(site.frames) ||
        change.stack.empty())
      continue;
    const std::vector<Frame> stack(std::ranges::find_if(callers, is_users_frame), callers.end());
    if (stack.empty() || (!whole.stack.empty() && whole.stack.front() != stack.front())) continue;
    whole.stack = stack;
    whole.costs_ns += change.costs_ns;
    whole.edits.insert(whole.edits.end(), change.edits.begin(), change.edits.end());
    most_ns = std::max(most_ns, change.costs_ns);
    facts.launches += chain.launches;
    functions.insert(change.stack.front().function);
  }
  facts.functions = functions.size();
  if (facts.functions < kFewestFunctions || most_ns > kMostInOnePlace * whole.costs_ns) return;
  whole.facts = facts;
  changes.push_back(std::move(whole));
}
}  // namespace

std::vector<Change> fusion_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  ChainFinder finder(evidence);
  for (const auto& [root, chain] : finder.chains()) add_chain(evidence, chain, finder.products_around(chain), changes);
  add_whole_model(evidence, changes);
  return changes;
}

}  // namespace warpscope
