#include "nvidia/calls/call_interpreter.h"

#include "nvidia/calls/call_table.h"
#include "nvidia/calls/work_reader.h"
#include "nvidia/cupti/cupti_library.h"
#include "nvidia/driver/issue.h"
#include "sites/call_sites.h"

namespace warpscope::nvidia {
namespace {

constexpr std::uint32_t kDefaultStackBytes = 1024;

bool is_default_stream(CUstream stream) {
  return stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

// A kernel that needs more local memory than any before makes the driver allocate it for every resident thread.
std::uint64_t local_memory_bytes(const Submission& submission) {
  std::uint64_t per_thread = 0;
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    if (kernel != nullptr && kernel->shape.local_bytes > kDefaultStackBytes)
      per_thread = std::max<std::uint64_t>(per_thread, kernel->shape.local_bytes);
  }
  if (per_thread == 0) return 0;
  const DeviceInfo& gpu = submission.device->info();
  return per_thread * static_cast<std::uint64_t>(gpu.attribute("multiprocessor_count") *
                                                 gpu.attribute("max_threads_per_multiprocessor"));
}

// Some launches matter to the process's state, whether or not the mode wants them.
bool can_be_passed_over(const KernelFunction& function) {
  return function.local_bytes <= kDefaultStackBytes && !function.uses_heap;
}

// What a launch takes from its stream.
void read_stream(const Program& program, CUstream stream, Submission& submission) {
  if (program.has_green_contexts) {
    CUgreenCtx green = nullptr;
    check(driver().cuStreamGetGreenCtx(stream, &green), "read a stream");
    if (green != nullptr) submission.hazard = because(ReasonCode::kGreenContext);
  }
  if (!program.has_stream_attributes || submission.is_graph()) return;
  for (Operation& operation : submission.operations) {
    if (auto* kernel = std::get_if<KernelWork>(&operation.work)) add_policy_of_stream(stream, *kernel);
  }
}

// The node that a captured launch has just added is all that the stream's next one will depend on.
void note_captured_launch(Program& program, const WorkCall& work) {
  CUstream stream = work.stream;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUgraphNode* nodes = nullptr;
  const CUgraphEdgeData* edges = nullptr;
  std::size_t count = 0;
  if (driver().cuStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &edges, &count) != CUDA_SUCCESS)
    return;
  if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;
  // Only now does the stack show whose kernel it is.
  CUcontext context = nullptr;
  if (work.function != nullptr && driver().cuCtxGetCurrent(&context) == CUDA_SUCCESS && context != nullptr) {
    try {
      program.functions.resolve(program.device_of(context), to_handle(work.function), Sighting::kLaunch);
    } catch (const Error&) {
      // It is tried again when the graph is read, and then counts as the user's.
    }
  }
  if (count == 1) program.graphs.captured(*nodes, CallSites::instance().current(NvtxTracker::instance().covering()).id);
}

void read_site(const CudaDevice& device, CUstream stream, LaunchSite& site) {
  site.device = device.ordinal();
  cupti().cuptiGetContextId(device.handle(), &site.context);
  cupti().cuptiGetStreamIdEx(device.handle(), is_default_stream(stream) ? nullptr : stream,
                             stream == CU_STREAM_PER_THREAD ? 1 : 0, &site.stream);
  site.nvtx = NvtxTracker::instance().covering();
}

}  // namespace

CallInterpreter::CallInterpreter(ProcessState& process, std::function<void(const DeviceInfo&)> gpu_seen)
    : program_(std::make_unique<Program>(process, std::move(gpu_seen))) {}

CallInterpreter::~CallInterpreter() = default;

std::vector<DeviceInfo> CallInterpreter::gpus() const { return program_->contexts.gpus(); }

void CallInterpreter::release_devices() noexcept { program_->contexts.release_all(); }

void CallInterpreter::forget_program() noexcept { program_.reset(); }

std::optional<Submission> CallInterpreter::read_work(Gate::Lock& lock, const DriverCall& call) {
  ProcessState& process = program_->process;
  const WorkCall work = call.rule->rule.read_work(*program_, {call, lock});
  if (program_->is_captured(work.stream)) return {};

  auto* context = from_handle<CUcontext>(call.context);
  if (!is_default_stream(work.stream)) check(driver().cuStreamGetCtx(work.stream, &context), "read a stream");
  if (work.stream == CU_STREAM_PER_THREAD) process.idle.kernels_may_wait();
  CudaDevice& device = program_->device_of(context);

  if (work.function != nullptr) {
    const KernelFunction& function =
        *program_->functions.resolve(device, to_handle(work.function), Sighting::kLaunch).kernel;
    if (can_be_passed_over(function) && process.mode->passes_over(device, function)) {
      process.idle.queued(1);
      if (function.hazard.code == ReasonCode::kCollective) process.idle.collective_launched();
      return {};
    }
  }

  Submission submission{&device, call.correlation, to_handle(work.stream)};
  work.describe(device, submission);
  read_stream(*program_, work.stream, submission);
  for (const Operation& operation : submission.operations) {
    const auto* copy = std::get_if<CopyWork>(&operation.work);
    if (copy != nullptr && process.is_late) program_->discover_pinned_memory(*copy);
  }
  if (submission.has_kernel()) read_site(device, work.stream, submission.site);
  if (submission.uses_heap()) process.memory.note_heap(device.context());
  if (submission.runs_host_code || submission.rows_from_trace) process.idle.kernels_may_wait();
  submission.allocated_bytes += local_memory_bytes(submission);
  if (submission.allocated_bytes > 0) process.mode->make_room(lock, device, submission.allocated_bytes);
  return submission;
}

bool CallInterpreter::is_launch(const DriverCall& call) { return call.name.find("Launch") != std::string_view::npos; }

void CallInterpreter::stage_uploads(Submission& submission) noexcept {
  try {
    for (const CopyWork& staging : submission.stagings) issue(staging, from_handle<CUstream>(submission.stream));
  } catch (...) {
    submission.staging_failed = true;
  }
}

void CallInterpreter::note_entry(Gate::Lock& lock, const DriverCall& call) {
  if (const CallRule::Handler handler = call.rule->rule.enter) handler(*program_, {call, lock});
}

void CallInterpreter::note_exit(Gate::Lock& lock, const DriverCall& call) {
  const CallRule::Handler handler = call.rule->rule.exit;
  if (call.succeeded && handler != nullptr) handler(*program_, {call, lock});
  if (call.succeeded && call.role == CallRole::kWork && program_->process.idle.capturing() && is_launch(call)) {
    note_captured_launch(*program_, call.rule->rule.read_work(*program_, {call, lock}));
  }
}

void CallInterpreter::note_context_ending(Handle context) {
  program_->contexts.destroyed(from_handle<CUcontext>(context));
}

}  // namespace warpscope::nvidia
