#pragma once

#include "nvidia/driver/cache_evictor.h"
#include "nvidia/driver/memory_reader.h"
#include "nvidia/driver/memory_tools.h"

namespace warpscope::nvidia {

// The real device. It takes nothing from the GPU until it is asked for a snapshot.
class CudaDevice final : public Device {
 public:
  CudaDevice(CUcontext context, DeviceInfo info) : context_(context), info_(std::move(info)) {}

  [[nodiscard]] CUcontext handle() const { return context_; }
  // Destroys every driver object of ours. Call it before the context is destroyed.
  void release_everything() noexcept;

  [[nodiscard]] Handle context() const override { return to_handle(context_); }
  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Guard> make_current() override;
  bool wait_idle(Duration limit) override;
  [[nodiscard]] std::uint64_t spare_bytes(Tier tier) override;
  [[nodiscard]] std::uint64_t capacity_bytes() override { return memory_info().second; }
  std::optional<Address> allocate(Tier tier, std::uint64_t bytes) override;
  void free(Tier tier, Span span) noexcept override;
  Bytes share_with_runner(Address allocation) override;
  void release_scratch() noexcept override;
  std::vector<Digest> digest(std::span<const Span> spans, Duration limit) override;
  void transfer(std::span<const Transfer> transfers, Duration limit) override;
  PointerScan find_pointers(std::span<const Span> spans, std::span<const PointerTarget> targets) override;
  Bytes read_array(Handle array) override;
  void write_array(Handle array, const Bytes& content) override;
  void issue(const Work& work, Lane lane) override;
  bool wait(Lane lane, Duration limit) override;
  void mark(Lane lane, std::size_t number) override;
  void await(Lane lane, std::size_t number) override;
  void synchronize(Lane lane) override;
  void synchronize_context() override;
  void prepare_for_passes(bool with_eviction) override;
  void evict_cache(bool exactly) override;
  void launch_empty_kernel() override;
  std::unique_ptr<StreamMark> mark_programs_stream(Handle stream) override;
  void read(Span span, Duration limit, const Reader& consume) override;
  std::vector<int> settings_of(const KernelFunction& kernel) override;
  void lose_context() noexcept override;
  bool is_open_to_adapters() override;
  std::unique_ptr<Guard> mute_printf() override;

 private:
  std::pair<std::size_t, std::size_t> memory_info();  // The free bytes, and all.

  MemoryTools& tools();
  CUstream stream(Lane lane);

  CUcontext context_;
  DeviceInfo info_;
  std::vector<Stream> lanes_;
  std::vector<Event> marks_;
  std::unique_ptr<MemoryTools> tools_;
  std::unique_ptr<CacheEvictor> evictor_;
  std::unique_ptr<MemoryReader> reader_;
};

}  // namespace warpscope::nvidia
