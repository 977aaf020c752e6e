#pragma once

#include <cstring>
#include <map>
#include <random>

#include "replay/instruments.h"

namespace warpscope::test {

// A device on host memory, whose work runs as it is issued. A kernel takes two pointers and a count of words, and is
// not idempotent. It is its own trace and its own instruments, and fails at a seeded rate.
class SimulatedGpu final : public Device, public Tracer, public Instruments, public RecordSink {
 public:
  struct Arguments {
    std::uint64_t* to;
    const std::uint64_t* from;
    std::uint64_t words;
  };
  struct Row {
    int launched = 0;
    int measured = 0;
    int missed = 0;
    double input = 0;  // What the kernel's first word of input was when it was measured.
  };

  SimulatedGpu(std::uint64_t seed, double failure_rate) : random_(seed), fails_(failure_rate) {}

  std::map<LaunchId, Row> rows;
  std::map<Address, Bytes> own_memory;

  void run_for_program(const Work& work, std::uint32_t correlation);

  [[nodiscard]] Handle context() const override { return 1; }
  [[nodiscard]] std::uint32_t ordinal() const override { return 0; }
  bool wait_idle(Duration /*limit*/) override { return true; }
  std::uint64_t spare_bytes(Tier /*tier*/) override { return fails() ? 0 : kGiB; }
  std::optional<Address> allocate(Tier tier, std::uint64_t bytes) override;
  void free(Tier /*tier*/, Span span) noexcept override { own_memory.erase(span.address); }
  void release_scratch() override {}
  std::vector<Digest> digest(std::span<const Span> spans, Duration limit) override;
  void transfer(std::span<const Transfer> transfers, Duration limit) override;
  PointerScan find_pointers(std::span<const Span> spans, std::span<const PointerTarget> targets) override {
    return {std::vector<std::uint32_t>(spans.size()), std::vector<std::uint32_t>(targets.size())};
  }
  Bytes read_array(Handle /*array*/) override { return {}; }
  void write_array(Handle /*array*/, const Bytes& /*content*/) override {}
  void issue(const Work& work, Lane lane) override;
  bool wait(Lane /*lane*/, Duration /*limit*/) override { return true; }
  void mark(Lane /*lane*/, std::size_t /*number*/) override {}
  void await(Lane /*lane*/, std::size_t /*number*/) override {}
  std::unique_ptr<HostFence> fence_host(std::span<const Span> pages) override;
  std::unique_ptr<Guard> mute_printf() override { return nullptr; }

  void set_enabled(bool enabled) override { tracing_ = enabled; }
  std::vector<TraceRecord> drain(bool idle) override;

  void take_turn(Device& /*device*/) override { maybe_fail(); }
  void measure(const Slice& slice) override;
  void measure_range(Device& device, LaunchId row, const std::function<void()>& rewind,
                     const std::function<void()>& run) override;
  [[nodiscard]] bool holds_counters() const override { return false; }
  void release_counters() noexcept override {}
  bool is_shared(const Device& /*device*/) override { return fails(); }

  void emit(const Record& record) override;

 private:
  bool fails() { return fails_(random_); }
  void maybe_fail();

  std::mt19937_64 random_;
  std::bernoulli_distribution fails_;
  bool tracing_ = false;
  std::uint64_t now_ns_ = 0;
  std::vector<TraceRecord> trace_;
};

}  // namespace warpscope::test
