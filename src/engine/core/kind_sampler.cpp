#include "engine/core/kind_sampler.h"

#include <numeric>
#include <utility>

#include "base/hash.h"
#include "sites/call_sites.h"

namespace warpscope {
namespace {

// A retry may cost a window of its own, which is a quarter of a second or more.
constexpr int kMostRetriesOfForm = 3;
constexpr int kMostRetries = 32;
constexpr std::uint64_t kMostLaunchesInRetry = 32;

std::uint64_t key_of_kernel(const KernelFunction& function) {
  return mix_hash(hash_of(function.name), function.code_hash);
}

}  // namespace

std::uint64_t form_of(const KernelFunction& function, const LaunchShape& shape, CallSiteId site) {
  std::uint64_t form = mix_hash(key_of_kernel(function), shape.dynamic_shared_bytes);
  for (const Dim3& size : {shape.grid, shape.block}) form = mix_hash(mix_hash(mix_hash(form, size.x), size.y), size.z);
  const std::vector<std::vector<std::int64_t>>& inputs = CallSites::instance().at(site).shapes;
  // With no shapes to go by, two places may well give one library kernel work of two sizes.
  if (inputs.empty()) return mix_hash(form, site);
  for (const std::vector<std::int64_t>& sizes : inputs)
    form = std::accumulate(sizes.begin(), sizes.end(), mix_hash(form, sizes.size()), mix_hash);
  return form;
}

bool KindSampler::is_allowed(std::uint64_t key, std::size_t& used, const Allowance& allowance) {
  constexpr std::size_t kMostRemembered = 100'000;
  if (used == allowance.in_all) return false;
  if (seen_once_.size() == kMostRemembered) seen_once_.clear();
  if (used >= allowance.at_first_sight && seen_once_.insert(key).second) return false;
  ++used;
  return true;
}

KindSampler::Choice KindSampler::choose(const KernelWork& kernel, const LaunchSite& site) {
  constexpr Allowance kForms{.at_first_sight = 16, .in_all = 48};
  // An integer argument that keeps changing is a counter or an offset more often than a size.
  constexpr Allowance kArguments{.at_first_sight = 4, .in_all = 16};

  const std::uint64_t key = mix_hash(form_of(*kernel.function, kernel.shape, site.call_site), site.device);
  const std::uint64_t kind = mix_hash(key, variant_of(kernel).scalars);
  const auto known = forms_.find(key);
  if (first_launches_left_ > 0) {
    --first_launches_left_;
  } else if (known != forms_.end() && known->second.wanted > 0) {
    --known->second.wanted;
  } else if (measured_kinds_.contains(kind)) {
    return {false, key};
  } else {
    Used& used = kernels_[mix_hash(key_of_kernel(*kernel.function), site.device)];
    if (!(known == forms_.end() ? is_allowed(key, used.forms, kForms) : is_allowed(kind, used.arguments, kArguments)))
      return {false, key};
  }
  measured_kinds_.insert(kind);
  ++forms_[key].awaited_times;
  return {true, key};
}

void KindSampler::retry(Form& form, std::uint64_t launches) {
  if (form.wanted > 0 || form.retries == kMostRetriesOfForm || retries_ == kMostRetries) return;
  ++form.retries;
  ++retries_;
  form.wanted = launches;
}

void KindSampler::note_time(const Choice& choice, std::uint64_t duration_ns) {
  const auto known = forms_.find(choice.form);
  if (known == forms_.end()) return;
  Form& form = known->second;
  if (choice.is_measured) {
    form.measured_times_ns.push_back(duration_ns);
    --form.awaited_times;
    form.launches_since_misfit.reset();
    return;
  }
  // The trace lags behind the launches, and a time that is still to come may be the one that fits.
  if (form.awaited_times > 0) return;
  if (form.launches_since_misfit) ++*form.launches_since_misfit;
  const auto is_far = [&](std::uint64_t measured_ns) {
    return are_far_apart(static_cast<double>(measured_ns), static_cast<double>(duration_ns));
  };
  if (!std::ranges::all_of(form.measured_times_ns, is_far)) return;
  // The misfit itself has run, and its inputs are gone. If misfits come every n launches, the next n hold one.
  const std::optional<std::uint64_t> period = std::exchange(form.launches_since_misfit, 0);
  if (period && *period <= kMostLaunchesInRetry) retry(form, *period);
}

void KindSampler::note_miss(const Choice& choice) { retry(forms_.at(choice.form), 1); }

}  // namespace warpscope
