#include "engine/replay/slice.h"

#include "model/names.h"

namespace warpscope {
namespace {

constexpr Duration kLeastSliceAllowance = std::chrono::minutes(2);
constexpr std::uint64_t kSlowestUsualPass = 100;
constexpr std::uint64_t kSlowestPatchedPass = 2000;

}  // namespace

void run_slice(Watchdog& watchdog, const Slice& slice, const std::function<void()>& before_first,
               const IssueKernel& launch, Pace pace) {
  const Operation* longest = *std::ranges::max_element(slice.operations, {}, &Operation::duration_ns);
  std::uint64_t total_ns = 0;
  for (const Operation* operation : slice.operations) total_ns += operation->duration_ns();
  const std::string suspect =
      longest->kernel() != nullptr ? KernelNames(longest->kernel()->function->name).templated : "a copy";

  slice.rewind();
  before_first();
  const Watchdog::Watch watch(
      watchdog, suspect + ", or a kernel replayed with it,",
      kLeastSliceAllowance + Duration((pace == Pace::kPatched ? kSlowestPatchedPass : kSlowestUsualPass) * total_ns));
  for (const Operation* operation : slice.operations) {
    if (const KernelWork* kernel = operation->kernel()) {
      launch(*operation, *kernel);
    } else {
      slice.device.issue(operation->work, 0);
    }
  }
  slice.device.wait(0, Watchdog::kNoLimit);
}

void run_plainly(Watchdog& watchdog, const Slice& slice) {
  run_slice(
      watchdog, slice, [] {},
      [&](const Operation& operation, const KernelWork&) { slice.device.issue(operation.work, 0); });
}

std::vector<Slice> dense_parts(const Slice& slice, Watchdog& watchdog, std::size_t lead_in) {
  const auto at = [&](std::size_t index) { return slice.operations.begin() + static_cast<std::ptrdiff_t>(index); };
  std::vector<std::pair<std::size_t, std::size_t>> stretches;
  Duration gap{};
  for (std::size_t index = 0; index < slice.operations.size(); ++index) {
    const Operation& operation = *slice.operations[index];
    if (!operation.row) {
      if (operation.kernel() != nullptr) gap += Slice::kCostOfKernel + Duration(operation.duration_ns());
      continue;
    }
    if (stretches.empty() || gap > Slice::kCostOfPass)
      stretches.emplace_back(
          std::max(index - std::min(index, lead_in), stretches.empty() ? 0 : stretches.back().second), 0);
    stretches.back().second = index + 1;
    gap = {};
  }

  std::vector<Slice> parts;
  for (const auto& [first, end] : stretches) {
    const auto rewind = [&watchdog, earlier = Slice{slice.device, {at(0), at(first)}, slice.rewind}] {
      run_plainly(watchdog, earlier);
    };
    parts.push_back({slice.device, {at(first), at(end)}, first == 0 ? slice.rewind : rewind});
  }
  return parts;
}

}  // namespace warpscope
