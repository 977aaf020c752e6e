// Operators of PyTorch that are far slower than another way of writing the same thing.
#include <numeric>
#include <set>

#include "analysis/changes/step_evidence.h"
#include "analysis/metrics/peaks.h"
#include "analysis/rules/rule.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {
using StepKernel = StepEvidence::Kernel;
using enum SlowOperator::Kind;

// These estimates are rough, so a kernel must be far beyond one.
constexpr double kLeastTimesSlower = 3;

void add_if_slow(const StepEvidence& evidence, const StepKernel& kernel, double best_ns, const char* rule,
                 SlowOperator::Kind kind, std::vector<Change>& changes) {
  constexpr double kFillingAndDrainingNs = 6000;
  best_ns += kFillingAndDrainingNs;
  if (kernel.time_ns < kLeastTimesSlower * best_ns) return;
  Change change = evidence.change_at(kernel.launch->site.call_site, rule, SlowOperator{kind});
  change.costs_ns = kernel.time_ns;
  change.edits = {{kernel.call, CallEdit::Action::kShortenWork, best_ns / kernel.time_ns}};
  add_up(changes, std::move(change));
}

double elements_in(const std::vector<std::int64_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0,
                         [](double count, std::int64_t size) { return count * static_cast<double>(size); });
}

// Atomic additions read each element of the gradient, and then read and write one of the table's.
void add_repeated_indices(const StepEvidence& evidence, const StepKernel& kernel, std::vector<Change>& changes) {
  constexpr double kBytesForElement = 3 * sizeof(float);
  constexpr double kShareOfDramPeak = 0.5;
  const double peak = dram_peak(evidence.gpu().info);
  if (!is_backward_of_indexing(kernel.name, *kernel.site) || kernel.site->shapes.empty() || peak <= 0) return;
  const double elements = elements_in(std::ranges::max(kernel.site->shapes, {}, elements_in));
  add_if_slow(evidence, kernel, 1e9 * kBytesForElement * elements / (kShareOfDramPeak * peak), "repeated-indices",
              kRepeatedIndices, changes);
}

// The type of the inputs is not known, so the product is timed as one in TF32.
void add_patch_convolution(const StepEvidence& evidence, const StepKernel& kernel, std::vector<Change>& changes) {
  const std::optional<MatmulSizes> sizes = product_in_convolution(*kernel.site);
  const double peak = kLibrarysShareOfTensorPeak * tensor_peak(evidence.gpu()) / 2;
  if (!sizes || peak <= 0 || dram_peak(evidence.gpu().info) <= 0) return;
  const double bytes = sizeof(float) * (elements_in({sizes->m, sizes->k}) + elements_in({sizes->k, sizes->n}) +
                                        elements_in({sizes->m, sizes->n}));
  add_if_slow(evidence, kernel, 1e9 * std::max(sizes->flops() / peak, bytes / dram_peak(evidence.gpu().info)),
              "patch-convolution", kPatchConvolution, changes);
}

// The kernels from a gather to this scatter, if each reads what the one before wrote, and those between work on each
// element alone. Empty if there is no such path.
std::vector<const StepKernel*> path_from_gather(const StepEvidence& evidence, const StepKernel& last,
                                                std::size_t most_between) {
  for (const std::uint32_t call : evidence.step.calls[last.call].reads_from) {
    const auto source = std::ranges::lower_bound(evidence.kernels, call, {}, &StepKernel::call);
    if (source == evidence.kernels.end() || source->call != call) continue;
    if (gathers_rows(*source->site)) return {&*source, &last};
    if (most_between == 0 || !scales_elements(*source->site)) continue;
    std::vector<const StepKernel*> path = path_from_gather(evidence, *source, most_between - 1);
    if (path.empty()) continue;
    path.push_back(&last);
    return path;
  }
  return {};
}

// A sparse product reads the rows that the gather reads, and never writes them out. The backward pass is the same
// pattern again, and a model's layers all take the same matrix, so it is one change.
void add_gathers_and_scatters(const StepEvidence& evidence, std::vector<Change>& changes) {
  constexpr std::size_t kMostScalings = 2;
  constexpr std::int64_t kFewestRowsAddedUp = 2;
  std::optional<Change> change;
  std::set<std::size_t> edited;
  for (const StepKernel& scatter : evidence.kernels) {
    if (rows_added_to_each(*scatter.site) < kFewestRowsAddedUp) continue;
    const std::vector<const StepKernel*> path = path_from_gather(evidence, scatter, kMostScalings);
    if (!change && !path.empty() && !scatter.site->is_backward)
      change = evidence.change_at(scatter.launch->site.call_site, "gather-scatter", SlowOperator{kGatherAndScatter});
    for (const StepKernel* last : path) {
      // PyTorch launches an operator on a very large tensor in parts.
      for (const StepKernel* kernel = last; change && edited.insert(kernel->call).second; --kernel) {
        change->costs_ns += kernel->time_ns;
        if (last != path.front()) change->edits.push_back({kernel->call, CallEdit::Action::kRemoveWork});
        if (kernel == evidence.kernels.data() || kernel[-1].site != kernel->site) break;
      }
    }
  }
  if (change) changes.push_back(std::move(*change));
}

}  // namespace

std::vector<Change> operator_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  for (const StepKernel& kernel : evidence.kernels) {
    add_repeated_indices(evidence, kernel, changes);
    add_patch_convolution(evidence, kernel, changes);
  }
  add_gathers_and_scatters(evidence, changes);
  return changes;
}

}  // namespace warpscope
