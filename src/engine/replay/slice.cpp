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

}  // namespace warpscope
