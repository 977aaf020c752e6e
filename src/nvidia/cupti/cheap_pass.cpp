#include "nvidia/cupti/cheap_pass.h"

#include <array>

#include "nvidia/cupti/metric_anatomy.h"  // call_nvperf

namespace warpscope::nvidia {
namespace {

// A domain is one of the hardware's monitors. These two are those within the SMs.
constexpr std::uint32_t kExpensiveDomains[] = {3, 4};
constexpr std::size_t kMostDomains = 128;

// CUDA 13.1 took nvperf's scheduler out of the headers. Its libraries still have it, with these parameters.
template <class Fields>
struct NvperfParams {
  std::size_t struct_size = sizeof(NvperfParams);
  void* reserved = nullptr;
  Fields fields;
};

struct NewScheduler {
  const char* chip = nullptr;
  const std::uint8_t* availability = nullptr;
  std::uint32_t activity = 1;  // Ranges.
  void* scheduler = nullptr;
};

struct SchedulerAlone {
  void* scheduler = nullptr;
};

struct DomainList {
  void* scheduler = nullptr;
  std::size_t count = 0;
  std::uint32_t* domains = nullptr;
};

struct DomainsOfCounter {
  void* scheduler = nullptr;
  const char* counter = nullptr;
  std::size_t count = 0;
  std::uint32_t* domains = nullptr;
  std::size_t group_count = 0;
  std::uint32_t* groups = nullptr;
};

struct CounterList {
  void* scheduler = nullptr;
  std::size_t request_size = RawCounterRequest::kBytes;
  std::size_t count = 0;
  const RawCounterRequest* requests = nullptr;
};

struct PassCount {
  void* scheduler = nullptr;
  std::size_t passes = 0;
};

struct ImageBuffer {
  void* scheduler = nullptr;
  std::size_t capacity = 0;
  std::uint8_t* image = nullptr;
  std::size_t bytes = 0;
};

// Returns the fields as the call left them, or nothing if it failed.
template <class Fields>
std::optional<Fields> ask_scheduler(const char* function, const Fields& fields) {
  NvperfParams<Fields> params{.fields = fields};
  return fits_handwritten_structs() && call_nvperf(function, params) ? std::optional(params.fields) : std::nullopt;
}

std::optional<std::uint32_t> cheap_domain_of(void* scheduler, const std::string& counter) {
  std::array<std::uint32_t, kMostDomains> domains{};
  const auto found = ask_scheduler("NVPW_RawCounterConfig_GetRawCounterProperties",
                                   DomainsOfCounter{scheduler, counter.c_str(), domains.size(), domains.data()});
  for (const std::uint32_t domain : std::span(domains).first(found ? found->count : 0)) {
    if (std::ranges::count(kExpensiveDomains, domain) == 0) return domain;
  }
  return std::nullopt;
}

// Empty if the counters need a second pass or an expensive domain.
Bytes cheap_image(void* scheduler, const std::set<std::string>& counters) {
  std::array<std::uint32_t, kMostDomains> domains{};
  const auto all = ask_scheduler("NVPW_RawCounterConfig_GetAllAvailableRawCounterDomains",
                                 DomainList{scheduler, domains.size(), domains.data()});
  if (!all || !ask_scheduler("NVPW_RawCounterConfig_BeginPassGroup", *all)) return {};

  std::vector<RawCounterRequest> requests;
  for (const std::string& counter : counters) {
    const std::optional<std::uint32_t> domain = cheap_domain_of(scheduler, counter);
    if (!domain) return {};
    requests.push_back({.name = counter.c_str(), .domain = *domain, .keeps_instances = true});
  }
  const CounterList list{.scheduler = scheduler, .count = requests.size(), .requests = requests.data()};
  if (!ask_scheduler("NVPW_RawCounterConfig_AddRawCounters", list) ||
      !ask_scheduler("NVPW_RawCounterConfig_EndPassGroup", *all) ||
      !ask_scheduler("NVPW_RawCounterConfig_GenerateConfigImage", SchedulerAlone{scheduler})) {
    return {};
  }
  const auto count = ask_scheduler("NVPW_RawCounterConfig_GetNumPasses", PassCount{scheduler});
  const auto size = ask_scheduler("NVPW_RawCounterConfig_GetConfigImage", ImageBuffer{scheduler});
  if (!count || count->passes != 1 || !size) return {};
  Bytes image(size->bytes);
  return ask_scheduler("NVPW_RawCounterConfig_GetConfigImage", ImageBuffer{scheduler, image.size(), image.data()})
             ? image
             : Bytes();
}

}  // namespace

void prefer_cheap_counters(const MetricCatalog& catalog, CounterConfig& config) {
  if (config.passes != 1) return;
  const std::set<std::string> counters = catalog.anatomy().raw_counters_of(config.metrics);
  const auto made = ask_scheduler("NVPW_CUDA_RawCounterConfig_Create", NewScheduler{config.chip.c_str()});
  if (!made) return;
  Bytes image = counters.empty() ? Bytes() : cheap_image(made->scheduler, counters);
  ask_scheduler("NVPW_RawCounterConfig_Destroy", SchedulerAlone{made->scheduler});
  if (!image.empty()) config.image = std::move(image);
}

}  // namespace warpscope::nvidia
