#include "engine/advise/call_log.h"

#include "sites/call_sites.h"

namespace warpscope {
namespace {
using Entry = CallLog::Entry;

// Where PyTorch does not say, a kernel is taken to read from the latest one that was given the same buffer.
std::vector<std::vector<std::uint32_t>> sources_among(std::span<const Entry> entries) {
  std::vector<std::vector<std::uint32_t>> sources(entries.size());
  std::unordered_map<std::uint64_t, std::uint32_t> by_number;
  std::unordered_map<Address, std::uint32_t> last_users;
  for (std::uint32_t index = 0; index < entries.size(); ++index) {
    const Entry& entry = entries[index];
    const bool is_told = !CallSites::instance().at(entry.call.site).shapes.empty();
    for (const std::uint64_t writer : entry.writers) {
      if (by_number.contains(writer)) sources[index].push_back(by_number.at(writer));
    }
    for (const Address pointer : entry.pointers) {
      const auto [user, is_new] = last_users.try_emplace(pointer, index);
      if (!is_told && user->second != index) sources[index].push_back(user->second);
      user->second = index;
    }
    by_number[entry.number] = index;
  }
  return sources;
}

// Steps need not be quite alike, so a call is known by its token, its kernel, and how many such came before it.
using CallKey = std::tuple<std::uint64_t, std::string_view, std::size_t>;

std::vector<CallKey> keys_of(std::span<const Entry> entries) {
  std::map<std::pair<std::uint64_t, std::string_view>, std::size_t> seen;
  std::vector<CallKey> keys;
  for (const Entry& entry : entries) {
    const std::string_view name = entry.function ? std::string_view(entry.function->name) : "";
    keys.emplace_back(entry.event.token, name, seen[{entry.event.token, name}]++);
  }
  return keys;
}

// When it began, less the time before it that was no part of the program's own run.
std::uint64_t own_time_ns(const Entry& entry) {
  const bool is_timed = entry.timing && *entry.timing;
  return (is_timed ? (*entry.timing)->start_ns : entry.call.host_start_ns) - entry.outside_before_ns;
}
}  // namespace

CallLog::Entry& CallLog::add(Entry entry) {
  entry.outside_before_ns = outside_ns_;
  return entries_.emplace_back(std::move(entry));
}

void CallLog::end_call(std::uint32_t correlation, std::uint64_t time_ns, bool succeeded) {
  // Only the calls of other threads can have come since.
  constexpr std::size_t kMostBetween = 256;
  std::size_t others = 0;
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && others < kMostBetween; ++entry) {
    if (entry->correlation != correlation || entry->call.host_end_ns != 0) {
      if (entry != entries_.rbegin() && std::prev(entry)->correlation == correlation) return;
      ++others;
      continue;
    }
    entry->call.host_end_ns = time_ns;
    if (!succeeded) entry->timing = nullptr;
  }
}

void CallLog::add_outside(std::uint64_t start_ns, std::uint64_t end_ns) {
  if (entries_.empty()) return;
  add({.call = {.kind = StepCall::Kind::kOutside, .host_start_ns = start_ns, .host_end_ns = end_ns}});
  outside_ns_ += end_ns - start_ns;
}

void CallLog::clear() {
  entries_ = {};
  outside_ns_ = 0;
}

std::pair<std::vector<Event>, std::vector<std::size_t>> CallLog::events() const {
  std::pair<std::vector<Event>, std::vector<std::size_t>> found;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (!entry.timing || !*entry.timing) continue;
    found.first.emplace_back(entry.event).time_ns = own_time_ns(entry);
    found.second.push_back(index);
  }
  return found;
}

std::vector<std::size_t> CallLog::marked_starts(bool is_last_open) const {
  std::vector<std::size_t> starts;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Event& event = entries_[index].event;
    if (event.token == kMarkedStart && event.can_begin_step) starts.push_back(index);
  }
  if (!is_last_open) starts.push_back(entries_.size());
  return starts;
}

std::uint64_t CallLog::time_at(std::size_t place) const {
  if (place < entries_.size()) return own_time_ns(entries_[place]);
  std::uint64_t end_ns = 0;
  for (const Entry& entry : entries_) {
    if (entry.timing && *entry.timing) end_ns = std::max(end_ns, (*entry.timing)->end_ns - entry.outside_before_ns);
  }
  return end_ns;
}

std::pair<std::size_t, std::size_t> CallLog::typical_among(std::span<const std::size_t> starts) const {
  std::vector<std::pair<std::int64_t, std::size_t>> lengths;
  for (std::size_t step = 0; step + 1 < starts.size(); ++step)
    lengths.emplace_back(static_cast<std::int64_t>(time_at(starts[step + 1]) - time_at(starts[step])), step);
  std::ranges::sort(lengths);
  const std::size_t step = lengths[(lengths.size() - 1) / 2].second;
  return {starts[step], starts[step + 1]};
}

std::vector<Step> CallLog::steps_among(std::span<const std::size_t> starts) const {
  std::vector<Step> steps;
  for (std::size_t step = 0; step + 1 < starts.size(); ++step)
    steps.push_back(step_from(starts[step], starts[step + 1]).step);
  return steps;
}

record::StepFound CallLog::step_from(std::size_t first, std::size_t next) const {
  const std::span<const Entry> entries = std::span(entries_).subspan(first, next - first);
  std::map<std::uint32_t, std::uint64_t> busy_ns;  // By GPU.
  for (const Entry& entry : entries) {
    if (entry.timing && *entry.timing) busy_ns[entry.device] += (*entry.timing)->duration_ns();
  }
  record::StepFound found;
  if (busy_ns.empty()) return found;
  found.device = std::ranges::max_element(busy_ns, {}, [](const auto& each) { return each.second; })->first;

  Step& step = found.step;
  step.host_start_ns = std::min(
      entries.front().call.host_start_ns,
      first > 0 && entries_[first - 1].call.host_end_ns > 0 ? entries_[first - 1].call.host_end_ns : UINT64_MAX);
  std::vector<std::vector<std::uint32_t>> sources = sources_among(entries);
  std::uint64_t start_ns = UINT64_MAX;
  std::uint64_t end_ns = 0;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Entry& entry = entries[index];
    StepCall& call = step.calls.emplace_back(entry.call);
    call.host_end_ns = std::max(call.host_end_ns, call.host_start_ns);
    call.reads_from = std::move(sources[index]);
    if (!entry.timing || !*entry.timing || entry.device != found.device) continue;
    const Timing& timing = **entry.timing;
    call.start_ns = timing.start_ns;
    call.end_ns = timing.end_ns;
    start_ns = std::min(start_ns, timing.start_ns - entry.outside_before_ns);
    end_ns = std::max(end_ns, timing.end_ns - entry.outside_before_ns);
    if (!entry.function) continue;
    record::StepKernel& kernel = found.kernels.emplace_back(entry.kernel);
    kernel.call = static_cast<std::uint32_t>(index);
    kernel.name = entry.function->name;
    kernel.timing = timing;
  }
  if (next < entries_.size()) end_ns = own_time_ns(entries_[next]);
  step.wall_ns = step.traced_wall_ns = end_ns - std::min(start_ns, end_ns);
  return found;
}

void add_descriptions(record::StepFound& found, std::span<const Entry> timed, std::span<const Entry> described) {
  const std::vector<CallKey> timed_keys = keys_of(timed);
  std::map<CallKey, std::uint32_t> places;
  for (std::uint32_t index = 0; index < timed_keys.size(); ++index) places[timed_keys[index]] = index;

  const std::vector<CallKey> keys = keys_of(described);
  const std::vector<std::vector<std::uint32_t>> sources = sources_among(described);
  std::map<std::uint32_t, const Entry*> descriptions;
  for (std::size_t index = 0; index < described.size(); ++index) {
    const auto place = places.find(keys[index]);
    if (place == places.end() || described[index].call.kind == StepCall::Kind::kOutside) continue;
    descriptions[place->second] = &described[index];
    StepCall& call = found.step.calls[place->second];
    call.site = described[index].call.site;
    call.reads_from.clear();
    for (const std::uint32_t source : sources[index]) {
      const auto there = places.find(keys[source]);
      if (there != places.end() && there->second < place->second) call.reads_from.push_back(there->second);
    }
  }
  for (record::StepKernel& kernel : found.kernels) {
    if (descriptions.contains(kernel.call)) kernel.measured_as = descriptions.at(kernel.call)->kernel.measured_as;
  }
}

}  // namespace warpscope
