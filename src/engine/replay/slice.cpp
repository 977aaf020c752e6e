#include "engine/replay/slice.h"

#include "model/names.h"

namespace warpscope {
namespace {

constexpr Duration kLeastSliceAllowance = std::chrono::minutes(2);
// Counting instructions makes kernels hundreds of times slower.
constexpr std::uint64_t kSlowestPass = 2000;

}  // namespace

void run_slice(Watchdog& watchdog, const Slice& slice, const std::function<void()>& before_first,
               const IssueKernel& launch) {
  const Operation* longest = *std::ranges::max_element(slice.operations, {}, &Operation::duration_ns);
  std::uint64_t total_ns = 0;
  for (const Operation* operation : slice.operations) total_ns += operation->duration_ns();
  const std::string suspect =
      longest->kernel() != nullptr ? KernelNames(longest->kernel()->function->name).templated : "a copy";

  slice.rewind();
  before_first();
  const Watchdog::Watch watch(watchdog, suspect + ", or a kernel replayed with it,",
                              kLeastSliceAllowance + Duration(kSlowestPass * total_ns));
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
