#pragma once

#include "runner/job_loader.h"

namespace warpscope::runner {

// Runs the one job of a batch that is a checked run, and compares what it leaves. Throws Error if it faults or does not
// end.
RunnerReply::Checked try_job(JobLoader& loader, const Batch& batch, const std::vector<Operation>& operations);

}  // namespace warpscope::runner
