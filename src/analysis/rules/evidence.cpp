#include "analysis/rules/evidence.h"

#include "analysis/metrics/peaks.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"
#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {

// An empty kernel is measured at about this.
constexpr double kLaunchNs = 2500;
constexpr std::uint64_t kFewestSamples = 100;

// What `calibrate` measures on an H200, for a GPU on which it has not run.
constexpr double kUsualReachOfDram = 0.88;
constexpr double kReachOfCaches = 0.97;

bool has_python_lines(const SourceProfile* source) {
  return source != nullptr && !source->lines.empty() && source->lines.front().line.file.ends_with(".py");
}

std::optional<TensorWork> tensor_work_of(const LaunchView& view, const Evidence& evidence) {
  // On Hopper, mma.sync keeps the pipe busy half as long again as wgmma does for the same work.
  constexpr double kRateWithoutWgmma = 2.0 / 3;
  const std::optional<double> clock = view[Metric::kSmClock];
  if (!evidence.load.uses_tensor_cores() || !evidence.duration_ns || !clock) return std::nullopt;
  TensorWork work{.peak = tensor_flops_per_cycle(evidence.gpu) * *clock * view[Metric::kSmCount].value_or(0)};
  const bool has_wgmma = evidence.gpu.info.attribute("compute_capability_major") == 9;
  const std::optional<double> requests = view[Metric::kWgmmaRequests];
  work.forgoes_wgmma = requests ? *requests == 0 : has_wgmma && is_written_for_ampere(evidence.name);
  if (evidence.has_code() && has_wgmma) {
    work.forgoes_wgmma = std::ranges::none_of(evidence.source->instructions, [](const InstructionProfile& each) {
      return sass::opcode(each.code).ends_with("GMMA");
    });
  }
  work.share_of_peak = evidence.load[Unit::kTensor] * (work.forgoes_wgmma ? kRateWithoutWgmma : 1);
  work.flops = work.share_of_peak * work.peak * *evidence.duration_ns / 1e9;
  return work;
}

double reach_of_dram(const Gpu& gpu, const std::optional<Bandwidth>& dram) {
  const auto ceiling = gpu.ceilings.find("DRAM");
  return dram && ceiling != gpu.ceilings.end() && ceiling->second > 0 ? std::min(1.0, ceiling->second / dram->peak)
                                                                      : kUsualReachOfDram;
}

}  // namespace

Evidence::Evidence(const LaunchView& view, const SourceProfile* source_profile, std::span<const Roofline> its_rooflines)
    : profile(view.profile),
      launch(view.launch),
      gpu(view.gpu),
      site(view.profile.site_of(launch)),
      name(view.profile.names_of(launch).mangled),
      author(author_of(profile.names_of(launch), site, has_python_lines(source_profile))),
      is_kernel(view.is_kernel() && !launch.has(Remarks::kIncludesChildren)),
      from_cold_cache(view.profile.settings.evict_cache || launch.has(Remarks::kColdCache)),
      duration_ns(view.duration_ns()),
      fixed_share(kLaunchNs / std::max(view[Metric::kDuration].value_or(HUGE_VAL), 2 * kLaunchNs)),
      occupancy(is_kernel ? view.occupancy : std::nullopt),
      load(view),
      dram(dram_bandwidth(view)),
      rooflines(its_rooflines),
      source(source_profile),
      is_sampled(source != nullptr && source->sum.samples >= kFewestSamples),
      stalls(counted_stall_shares(view)),
      impossible_values(view.impossible_values()),
      reach_of_dram_(reach_of_dram(view.gpu, dram)) {
  tensor = tensor_work_of(view, *this);
  if (has_code()) fma_product = fma_product_in(*source);
  bus_load =
      quotient(1e9 * kSectorBytes * view[Metric::kHostSectors].value_or(0), duration_ns).value_or(0) / bus_rate(gpu);
  for (std::size_t index = 0; index < launch.values.size(); ++index) {
    if (std::isnan(launch.values[index])) metrics_without_value.push_back(view.profile.metrics()[index].name);
  }
  if (!is_sampled) return;
  Stalls waits;
  for (const auto& [role, of_role] : source->roles) {
    if (role == Role::kProducer) continue;
    for (const auto& [reason, samples] : of_role.waits) {
      waits[reason] += samples;
      working_samples_ += reason == "barrier" ? 0 : static_cast<double>(samples);
    }
  }
  stalls = shares_of(waits);
}

bool Evidence::is_persistent() const {
  constexpr double kNearlyAWave = 0.85;
  return occupancy && occupancy->waves >= kNearlyAWave && occupancy->waves <= 1;
}

std::optional<double> Evidence::dram_bytes() const {
  return dram && duration_ns ? std::optional(dram->bytes_per_second * *duration_ns / 1e9) : std::nullopt;
}

double Evidence::nearness(Unit unit) const {
  const double reach = is_memory(unit) ? kReachOfCaches : kReachOfPipes;
  return std::min(1.0, load[unit] / (1 - fixed_share) / (unit == Unit::kDram ? reach_of_dram_ : reach));
}

std::optional<double> Evidence::share_in(std::initializer_list<std::string_view> reasons) const {
  double chosen = 0;
  double all = 0;
  for (const auto& [reason, share] : stalls) {
    all += reason == "barrier" ? 0 : share;
    chosen += std::ranges::count(reasons, reason) > 0 ? share : 0;
  }
  return all > 0 ? std::optional(chosen / all) : std::nullopt;
}

double Evidence::share_of_samples(double samples) const {
  return working_samples_ > 0 ? std::min(1.0, samples / working_samples_) : 0;
}

std::optional<std::int64_t> Evidence::constant(std::string_view constant_name) const {
  const auto found = std::ranges::find(site.configuration, constant_name, &Constant::name);
  return found != site.configuration.end() ? std::optional(found->value) : std::nullopt;
}

}  // namespace warpscope
