#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/call_site.h"

namespace warpscope {

// Counts up from 0 in each process while collecting, and over the whole report afterwards.
using LaunchId = std::uint64_t;

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] constexpr std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  auto operator<=>(const Dim3&) const = default;
};

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  Dim3 cluster;
  std::uint32_t registers = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t dynamic_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  bool debug_build = false;
  std::uint32_t barriers = 0;  // Named barriers in each block.
};

// What tells apart two launches of one name and shape. Both are hashes, and 0 where they are not known.
struct Variant {
  std::uint64_t code = 0;     // Of the kernel's machine code. Triton's configurations share a name.
  std::uint64_t scalars = 0;  // Of the arguments that may be sizes.

  auto operator<=>(const Variant&) const = default;
};

// What a reader must know to take a launch's figures rightly. A mask, stored in reports: never renumber.
struct Remarks {
  static constexpr std::uint32_t kIncludesChildren = 1;  // It launches kernels from the GPU.
  static constexpr std::uint32_t kColdCache = 2;     // Under --cache-control none, its predecessors were not replayed.
  static constexpr std::uint32_t kHidesKernels = 4;  // The row is a graph whose kernels the trace does not show.
  static constexpr std::uint32_t kMeasuredAsAnother = 8;  // Its counters are those of a similar launch.
};

// "(256, 1, 1)", and "(196, 1, 1)x(256, 1, 1)".
std::string describe(const Dim3& size);
std::string describe(const LaunchShape& shape);

// PyTorch's record_function labels count as push/pop ranges of this domain.
constexpr std::string_view kLabelDomain = "record_function";

struct NvtxRange {
  std::string domain;  // Empty for the default domain.
  std::string name;
  bool pushed = true;  // Push/pop, as against start/end.

  [[nodiscard]] bool is_label() const { return domain == kLabelDomain; }
  auto operator<=>(const NvtxRange&) const = default;
};

// Start/end ranges first, then push/pop ranges from the outermost in.
using NvtxStack = std::vector<NvtxRange>;

// Stored in reports: never renumber.
enum class Origin : std::uint8_t { kStream = 0, kGraph = 1, kRange = 2, kSamples = 3 };

struct LaunchSite {
  std::uint32_t device = 0;
  std::uint32_t context = 0;
  std::uint32_t stream = 0;
  Origin origin = Origin::kStream;
  NvtxStack nvtx;
  CallSiteId call_site = 0;
  std::uint64_t called_ns = 0;  // When the host asked for it. Only a survey knows.
};

// How well timed samples, which count a whole GPU, tell one launch from its neighbours. Stored in reports.
enum class Precision : std::uint8_t {
  kFirm = 0,
  kEstimate = 1,  // It spans few samples, overlaps other work, or was measured as a range.
  kRough = 2,     // Much of the work in its samples is not its own.
};

// When something ran in the program itself, from the activity trace.
struct Timing {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint32_t stream = 0;
  std::optional<std::uint32_t> shared_config_bytes;

  [[nodiscard]] std::uint64_t duration_ns() const { return end_ns - start_ns; }
  [[nodiscard]] bool overlaps(const Timing& other) const { return start_ns < other.end_ns && other.start_ns < end_ns; }
};

// Whether two launches' times are too far apart to be those of the same work. A cold cache alone costs a few
// microseconds.
inline bool are_far_apart(double one_ns, double other_ns) {
  constexpr double kLeastRatio = 1.25;
  constexpr double kLeastGapNs = 4000;
  const double shorter_ns = std::min(one_ns, other_ns);
  return std::max(one_ns, other_ns) > std::max(kLeastRatio * shorter_ns, shorter_ns + kLeastGapNs);
}

// From the first start to the last end of some work, which so far has the extent `so_far`.
inline Timing covering(const std::optional<Timing>& so_far, const Timing& more) {
  const Timing& first = so_far ? *so_far : more;
  return {std::min(first.start_ns, more.start_ns), std::max(first.end_ns, more.end_ns), first.stream, std::nullopt};
}

struct DeviceInfo {
  std::uint32_t ordinal = 0;  // As its process numbers it.
  std::string name;
  std::string chip;
  std::string uuid;
  std::map<std::string, std::int64_t> attributes;  // The driver's names, in lower case and without their prefix.

  [[nodiscard]] std::int64_t attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? 0 : found->second;
  }
};

struct ProcessInfo {
  std::int64_t pid = 0;
  std::string executable;
  std::string host;
  std::optional<std::int64_t> rank;
  std::uint32_t driver_version = 0;
  std::uint32_t cupti_version = 0;
};

struct MetricInfo {
  std::string name;
  std::string unit;
};

// The whole names that an entry such as "breakdown:..." or "regex:..." stood for on the chip.
using MetricExpansions = std::map<std::string, std::vector<std::string>>;

}  // namespace warpscope
