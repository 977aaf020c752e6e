#include "nvidia/driver/memory_reader.h"

#include "nvidia/driver/memory_tools.h"  // wait_for

namespace warpscope::nvidia {
namespace {
constexpr std::uint64_t kPieceBytes = 8 * kMiB;
}  // namespace
MemoryReader::MemoryReader() : stream_(create_stream()) {
  void* pinned = nullptr;
  check(driver().cuMemHostAlloc(&pinned, kPieceBytes, 0), "allocate pinned memory");
  pinned_.reset(pinned);
}

void MemoryReader::read(Span span, Duration limit, const Device::Reader& consume) {
  for (Address at = span.address; at < span.end();) {
    const std::uint64_t bytes = std::min(span.end(), round_up(at + 1, kPieceBytes)) - at;
    check(driver().cuMemcpyAsync(to_handle(pinned_.get()), at, bytes, stream_.get()), "copy a launch's input");
    if (!wait_for(stream_.get(), limit)) throw MeasurementError(because(ReasonCode::kGpuBusy));
    consume(at, {static_cast<const std::uint8_t*>(pinned_.get()), bytes});
    at += bytes;
  }
}

}  // namespace warpscope::nvidia
