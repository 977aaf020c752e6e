#include "runner/checked_run.h"

#include "engine/core/watchdog.h"
#include "runner/output_checker.h"

namespace warpscope::runner {
namespace {

std::vector<OutputChecker::Piece> pieces_of(JobLoader& loader, const Batch& batch, const Job& after) {
  std::vector<OutputChecker::Piece> pieces;
  for (const Job::Memory& each : after.memory) {
    if (loader.has_mapped(each.address)) pieces.push_back({each.address, "", each.content, each.every_byte});
  }
  for (const Job::Variable& each : after.variables)
    pieces.push_back({loader.address_of(each, batch), each.name, each.content});
  return pieces;
}

}  // namespace

RunnerReply::Checked try_job(JobLoader& loader, const Batch& batch, const std::vector<Operation>& operations) {
  const CheckedRun& checked = batch.checked_run.value();
  Device& device = loader.device();
  const OutputChecker checker(device, loader.store(), pieces_of(loader, batch, checked.after));
  const auto& kernel = std::get<JobKernel>(
      std::ranges::find_if(batch.jobs.at(0).steps, [](const Job::Step& step) { return step.row.has_value(); })->work);

  const auto run = [&] {
    for (const Operation& operation : operations) {
      device.issue(operation.work, 0);
      if (!device.wait(0, operation.kernel() != nullptr ? Duration(checked.time_limit) : Watchdog::kNoLimit))
        throw MeasurementError(because(ReasonCode::kMayWait));
    }
  };
  run();
  if (checked.blanked) return {.written = checker.written_part_of(*checked.blanked)};

  OutputChecker::Result first = checker.compare(kernel, checked.tolerance);
  for (std::uint32_t repeat = 0; repeat < checked.repeats_on_mismatch && first.check.agreement == Agreement::kDiffers;
       ++repeat) {
    run();
    if (checker.compare(kernel, checked.tolerance).fingerprint != first.fingerprint)
      first.check.agreement = Agreement::kVaries;
  }
  return {first.check};
}

}  // namespace warpscope::runner
