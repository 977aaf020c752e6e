#include "unit/simulated_gpu.h"

#include <string_view>
#include <utility>

#include "base/error.h"

namespace warpscope::test {
namespace {

char* at(Address address) { return reinterpret_cast<char*>(address); }

SimulatedGpu::Arguments arguments_of(const KernelWork& kernel) {
  SimulatedGpu::Arguments arguments{};
  std::memcpy(&arguments, kernel.arguments.data(), sizeof arguments);
  return arguments;
}

struct IntactFence final : HostFence {
  [[nodiscard]] bool intact() const override { return true; }
};

}  // namespace

void SimulatedGpu::maybe_fail() {
  if (fails()) throw Error("an injected failure");
}

std::optional<Address> SimulatedGpu::allocate(Tier /*tier*/, std::uint64_t bytes) {
  if (fails()) return std::nullopt;
  Bytes memory(bytes);
  const auto address = reinterpret_cast<Address>(memory.data());
  own_memory[address] = std::move(memory);
  return address;
}

std::vector<Digest> SimulatedGpu::digest(std::span<const Span> spans, Duration /*limit*/) {
  std::vector<Digest> digests;
  for (const Span& span : spans)
    digests.push_back({std::hash<std::string_view>{}({at(span.address), span.bytes}), span.bytes});
  return digests;
}

void SimulatedGpu::transfer(std::span<const Transfer> transfers, Duration /*limit*/) {
  for (const Transfer& each : transfers) std::memcpy(at(each.to), at(each.from), each.bytes);
}

void SimulatedGpu::issue(const Work& work, Lane /*lane*/) {
  std::visit(Overloaded{[](const KernelWork& kernel) {
                          const auto [to, from, words] = arguments_of(kernel);
                          for (std::uint64_t word = 0; word < words; ++word)
                            to[word] = (3 * to[word] + from[word] + 1) % 1'000'003;
                        },
                        [](const FillWork& fill) { std::memset(at(fill.to), 0, fill.width); },
                        [](const CopyWork& copy) {
                          std::memmove(at(copy.to.address), at(copy.from.address), copy.width_bytes);
                        }},
             work);
}

void SimulatedGpu::run_for_program(const Work& work, std::uint32_t correlation) {
  issue(work, 0);
  now_ns_ += 10;
  const EventKind kind = std::holds_alternative<KernelWork>(work) ? EventKind::kKernel : EventKind::kCopy;
  if (tracing_) trace_.push_back({.kind = kind, .correlation = correlation, .timing = {now_ns_, now_ns_ + 5}});
}

std::unique_ptr<HostFence> SimulatedGpu::fence_host(std::span<const Span> /*pages*/) {
  maybe_fail();
  return std::make_unique<IntactFence>();
}

std::vector<TraceRecord> SimulatedGpu::drain(bool /*idle*/) { return std::exchange(trace_, {}); }

void SimulatedGpu::measure(const Slice& slice) {
  std::vector<record::Values> results;
  for (int pass = 0; pass < 2; ++pass) {
    results.clear();
    slice.rewind();
    for (const Operation* operation : slice.operations) {
      if (operation->row)
        results.push_back({*operation->row, {static_cast<double>(*arguments_of(*operation->kernel()).from)}});
      issue(operation->work, 0);
      if (fails()) maybe_fail();  // In the middle of a pass, with memory in no state that the program has seen.
    }
    maybe_fail();
  }
  for (const record::Values& result : results) emit(result);
}

void SimulatedGpu::measure_range(Device& /*device*/, LaunchId row, const std::function<void()>& rewind,
                                 const std::function<void()>& run) {
  rewind();
  run();
  maybe_fail();
  emit(record::Values{row, {0}});
}

void SimulatedGpu::emit(const Record& record) {
  if (const auto* launched = std::get_if<record::Launched>(&record)) ++rows[launched->id].launched;
  if (const auto* missed = std::get_if<record::Missed>(&record); missed != nullptr && !missed->reason.empty())
    ++rows[missed->id].missed;
  if (const auto* values = std::get_if<record::Values>(&record)) {
    ++rows[values->id].measured;
    rows[values->id].input = values->values.at(0);
  }
}

}  // namespace warpscope::test
