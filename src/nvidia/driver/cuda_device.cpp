#include "nvidia/driver/cuda_device.h"

#include <algorithm>

#include "engine/core/own_calls.h"
#include "nvidia/driver/function_settings.h"
#include "nvidia/driver/host_slabs.h"
#include "nvidia/driver/issue.h"
#include "nvidia/driver/printf_mute.h"
#include "nvidia/driver/textures.h"

namespace warpscope::nvidia {
namespace {

// Releasing goes ahead even if the context cannot be entered, since most of the driver's functions for it need none.
template <class Release>
void release_in(CUcontext context, Release release) noexcept {
  std::optional<ContextScope> scope;
  try {
    scope.emplace(context);
  } catch (...) {
    scope.reset();
  }
  release();
}

class CurrentContext final : public Guard {
 public:
  explicit CurrentContext(CUcontext context) : scope_(context) {}

 private:
  ContextScope scope_;
};

// An event also waits for the other streams that its own must wait for, which asking the stream would not show.
class EventMark final : public StreamMark {
 public:
  explicit EventMark(CUstream stream) : event_(create_event()) {
    check(driver().cuEventRecord(event_.get(), stream), "wait for a stream");
  }
  bool is_reached() override { return wait_for(event_.get(), Duration::zero()); }

 private:
  Event event_;
};

// Synchronising is what makes the driver print. Doing so at both ends keeps each side's output on its side.
class PrintfMute final : public Guard {
 public:
  explicit PrintfMute(CUcontext context) : scope_(context) {
    check(driver().cuCtxSynchronize(), "flush device output");
    muted_ = mute_output_of("/libcuda.so");
  }
  PrintfMute(const PrintfMute&) = delete;
  PrintfMute& operator=(const PrintfMute&) = delete;
  ~PrintfMute() override { driver().cuCtxSynchronize(); }

 private:
  ContextScope scope_;
  std::unique_ptr<Guard> muted_;
};

}  // namespace

void CudaDevice::release_everything() noexcept {
  release_in(context_, [this] {
    reader_.reset();
    evictor_.reset();
    tools_.reset();
    marks_.clear();
    lanes_.clear();
  });
}

std::unique_ptr<Guard> CudaDevice::make_current() { return std::make_unique<CurrentContext>(context_); }

MemoryTools& CudaDevice::tools() {
  if (!tools_) tools_ = std::make_unique<MemoryTools>();
  return *tools_;
}

CUstream CudaDevice::stream(Lane lane) {
  while (lanes_.size() <= lane) {
    const ContextScope scope(context_);
    lanes_.push_back(create_stream());
  }
  return lanes_[lane].get();
}

void CudaDevice::prepare_for_passes(bool with_eviction) {
  const ContextScope scope(context_);
  tools();
  stream(0);
  if (with_eviction && !evictor_) evictor_ = std::make_unique<CacheEvictor>(info_);
}

void CudaDevice::evict_cache(bool exactly) {
  const ContextScope scope(context_);
  if (exactly) {
    tools().sweep(evictor_->source(), stream(0));
  } else {
    evictor_->evict_by_copy(stream(0));
  }
}

void CudaDevice::launch_empty_kernel() {
  const ContextScope scope(context_);
  tools().sweep({}, stream(0));
}

bool CudaDevice::wait_idle(Duration limit) {
  const ContextScope scope(context_);
  const Event done = create_event();
  check(driver().cuCtxRecordEvent(context_, done.get()), "wait for the GPU");
  if (!wait_for(done.get(), limit)) return false;
  // The rehearsal may need more lanes while a kernel is stuck, which is no time to be creating streams.
  constexpr Lane kLastLaneMadeEarly = 3;
  if (tools_) stream(kLastLaneMadeEarly);
  return true;
}

std::pair<std::size_t, std::size_t> CudaDevice::memory_info() {
  const ContextScope scope(context_);
  std::size_t free = 0;
  std::size_t total = 0;
  check(driver().cuMemGetInfo(&free, &total), "read the free memory");
  return {free, total};
}

std::uint64_t CudaDevice::spare_bytes(Tier tier) {
  return tier == Tier::kHost ? spare_host_bytes() : memory_info().first;
}

std::optional<Address> CudaDevice::allocate(Tier tier, std::uint64_t bytes) {
  const ContextScope scope(context_);
  if (tier == Tier::kHost) return allocate_host_slab(bytes);
  CUdeviceptr address = 0;
  return driver().cuMemAlloc(&address, bytes) == CUDA_SUCCESS ? std::optional<Address>(address) : std::nullopt;
}

void CudaDevice::free(Tier tier, Span span) noexcept {
  release_in(context_, [&] {
    if (tier == Tier::kHost) {
      free_host_slab(span);
    } else {
      driver().cuMemFree(span.address);
    }
  });
}

// Such a handle is plain bytes. One of the newer kind is a file descriptor, which would need a socket to pass it on.
Bytes CudaDevice::share_with_runner(Address allocation) {
  const ContextScope scope(context_);
  CUipcMemHandle handle{};
  if (driver().cuIpcGetMemHandle(&handle, allocation) != CUDA_SUCCESS) return {};
  return {std::begin(handle.reserved), std::end(handle.reserved)};
}

void CudaDevice::release_scratch() noexcept {
  if (evictor_) release_in(context_, [this] { evictor_.reset(); });
}

std::vector<Digest> CudaDevice::digest(std::span<const Span> spans, Duration limit) {
  const ContextScope scope(context_);
  return tools().digest(spans, limit);
}

void CudaDevice::transfer(std::span<const Transfer> transfers, Duration limit) {
  const ContextScope scope(context_);
  tools().transfer(transfers, limit);
}

PointerScan CudaDevice::find_pointers(std::span<const Span> spans, std::span<const PointerTarget> targets) {
  const ContextScope scope(context_);
  return tools().find_pointers(spans, targets);
}

Bytes CudaDevice::read_array(Handle array) {
  const ContextScope scope(context_);
  CUDA_MEMCPY3D box = whole_of(from_handle<CUarray>(array));
  Bytes content(box.WidthInBytes * box.Height * box.Depth);
  box.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  box.srcArray = from_handle<CUarray>(array);
  box.dstMemoryType = CU_MEMORYTYPE_HOST;
  box.dstHost = content.data();
  check(driver().cuMemcpy3D(&box), "save an array");
  return content;
}

void CudaDevice::write_array(Handle array, const Bytes& content) {
  const ContextScope scope(context_);
  CUDA_MEMCPY3D box = whole_of(from_handle<CUarray>(array));
  box.srcMemoryType = CU_MEMORYTYPE_HOST;
  box.srcHost = content.data();
  box.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  box.dstArray = from_handle<CUarray>(array);
  check(driver().cuMemcpy3DAsync(&box, stream(0)), "restore an array");
  check(driver().cuStreamSynchronize(stream(0)), "restore an array");
}

void CudaDevice::issue(const Work& work, Lane lane) {
  const ContextScope scope(context_);
  std::visit(Overloaded{[&](const KernelWork& kernel) {
                          nvidia::issue(kernel, from_handle<CUfunction>(kernel.function->handle), stream(lane));
                        },
                        [&](const auto& other) { nvidia::issue(other, stream(lane)); }},
             work);
}

bool CudaDevice::wait(Lane lane, Duration limit) { return wait_for(stream(lane), limit); }

void CudaDevice::mark(Lane lane, std::size_t number) {
  const ContextScope scope(context_);
  while (marks_.size() <= number) marks_.push_back(create_event());
  check(driver().cuEventRecord(marks_[number].get(), stream(lane)), "order a replay's streams");
}

void CudaDevice::await(Lane lane, std::size_t number) {
  check(driver().cuStreamWaitEvent(stream(lane), marks_.at(number).get(), 0), "order a replay's streams");
}

void CudaDevice::synchronize(Lane lane) { check(driver().cuStreamSynchronize(stream(lane)), "wait for a replay"); }

void CudaDevice::synchronize_context() {
  const ContextScope scope(context_);
  check(driver().cuCtxSynchronize(), "wait for a replay");
}

std::unique_ptr<StreamMark> CudaDevice::mark_programs_stream(Handle stream) {
  const ContextScope scope(context_);
  return std::make_unique<EventMark>(from_handle<CUstream>(stream));
}

void CudaDevice::read(Span span, Duration limit, const Reader& consume) {
  const ContextScope scope(context_);
  if (!reader_) reader_ = std::make_unique<MemoryReader>();
  reader_->read(span, limit, consume);
}

std::vector<int> CudaDevice::settings_of(const KernelFunction& kernel) {
  return read_settings(from_handle<CUfunction>(kernel.handle));
}

// The kernel reads where nothing is mapped. Its stream is urgent, and gets in as soon as an SM has room for a block.
void CudaDevice::lose_context() noexcept {
  const OwnCalls own;  // The thread that is stuck holds the gate.
  try {
    const ContextScope scope(context_);
    if (tools_) tools_->fault();
  } catch (const std::exception&) {
    // Calls fail once the context is lost.
  }
}

// This is how UCX prepares buffers for RDMA, with no call about any one of them.
bool CudaDevice::is_open_to_adapters() {
  const ContextScope scope(context_);
  unsigned flags = 0;
  check(driver().cuCtxGetFlags(&flags), "read the context's flags");
  return (flags & CU_CTX_SYNC_MEMOPS) != 0;
}

std::unique_ptr<Guard> CudaDevice::mute_printf() { return std::make_unique<PrintfMute>(context_); }

}  // namespace warpscope::nvidia
