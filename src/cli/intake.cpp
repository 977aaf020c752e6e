#include "cli/intake.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "spool/presence.h"

namespace warpscope::cli {

void Intake::on_record(Source& source, Record record) {
  if (const auto* hello = std::get_if<record::Connected>(&record)) {
    source.pid = hello->process.pid;
    console_.status(fmt::format("Connected to process {} ({})", source.pid, hello->process.executable));
  } else if (const auto* notice = std::get_if<record::Notice>(&record)) {
    failed_ |= notice->is_failure;
    if (told_.insert(notice->text).second)
      notice->is_failure ? console_.error(notice->text) : console_.warning(notice->text);
  } else if (const auto* progress = std::get_if<record::Progress>(&record)) {
    progress_ = *progress;
    if (!first_pass_) first_pass_ = Clock::now();
  }
  const std::optional<Assembler::Finished> finished = source.assembler.add(std::move(record));
  if (!finished) return;
  progress_.reset();
  if (lists_launches_) {
    console_.status(fmt::format("Profiling \"{}\" - {}: {} {}", finished->kernel, finished_, finished->passes,
                                finished->passes == 1 ? "pass" : "passes"));
  }
  ++finished_;
}

void Intake::read(Source& source) {
  if (source.broken) return;
  try {
    bool any = false;
    source.reader.read_new([&](std::string_view frame) {
      any = true;
      if (std::optional<Record> record = spool::decode_record(frame)) on_record(source, std::move(*record));
    });
    if (any) source.reader.discard_read();
  } catch (const Error& error) {
    source.broken = true;
    on_record(source,
              record::Notice{true, std::string("a process's results are damaged from some point on: ") + error.what()});
  }
}

void Intake::disconnect(Source& source) {
  read(source);
  progress_.reset();
  if (source.pid != 0) console_.status(fmt::format("Disconnected from process {}", std::exchange(source.pid, 0)));
}

void Intake::poll() {
  for (const std::filesystem::path& path : folder_.spools()) {
    if (sources_.contains(path)) continue;
    in_order_.push_back(&sources_.emplace(path, Source{spool::FrameReader(path), Assembler(plan_)}).first->second);
  }
  for (Source* source : in_order_) {
    if (source->pid != 0 && !spool::presence_in(source->reader.path())) {
      disconnect(*source);
    } else {
      read(*source);
    }
  }
  show_progress();
}

// Only launches that the program has made, or that -c promises, can be counted on.
void Intake::show_progress() {
  constexpr std::size_t kCells = 24;
  if (!progress_ || !first_pass_ || progress_->passes == 0) return console_.show_progress("");
  std::uint64_t known = 0;
  std::uint64_t settled = 0;
  for (const Source* source : in_order_) {
    known += std::max(source->assembler.launched(), plan_.filters.count.value_or(0));
    settled += source->assembler.settled_in_run();
  }
  const double done =
      static_cast<double>(settled) + static_cast<double>(progress_->launches * progress_->pass) / progress_->passes;
  const double fraction = std::min(1.0, done / static_cast<double>(std::max<std::uint64_t>(known, 1)));
  const double spent = std::chrono::duration<double>(Clock::now() - *first_pass_).count();
  console_.show_progress(fmt::format(
      "[{:<{}}] {}/{} launches, pass {}/{}{}", std::string(static_cast<std::size_t>(fraction * kCells), '#'), kCells,
      settled, known, progress_->pass + 1, progress_->passes,
      fraction > 0 ? fmt::format(", {:.0f} s left", spent * (1 - fraction) / fraction) : ""));
}

void Intake::end_run() {
  poll();
  for (Source* source : in_order_) {
    const bool ended = source->pid == 0;
    disconnect(*source);
    if (ended) source->reader.cut_unfinished_frame();
    source->assembler.begin_run();
  }
  console_.show_progress("");
}

std::map<Variables, Profile> Intake::take() {
  std::vector<Source*> by_rank = in_order_;
  std::ranges::stable_sort(by_rank, {}, [](const Source* source) { return source->assembler.process.rank; });
  std::map<Variables, Profile> profiles;
  for (Source* source : by_rank) {
    Profile part = source->assembler.take(!marked_region());
    // A wrapper such as torchrun starts CUDA too, and launches nothing.
    if (!part.launches.empty()) profiles[source->assembler.variables].append(std::move(part));
  }
  return profiles;
}

bool Intake::any_running() const {
  return std::ranges::any_of(in_order_, [](const Source* source) { return source->pid != 0; });
}

std::vector<pid_t> Intake::running() const {
  std::vector<pid_t> pids;
  for (const Source* source : in_order_) {
    const std::optional<spool::Presence> presence = spool::presence_in(source->reader.path());
    if (presence && presence->pid) pids.push_back(*presence->pid);
  }
  return pids;
}

bool Intake::has_flushed(std::uint32_t capture) const {
  return std::ranges::all_of(in_order_, [&](const Source* source) {
    return source->pid == 0 || !source->assembler.uses_gpu() || source->assembler.has_stopped() ||
           source->assembler.capture_ended >= capture;
  });
}

bool Intake::has_settled(std::uint64_t launches) const {
  const auto is_done = [&](const Source* source) { return source->assembler.settled_in_run() >= launches; };
  return std::ranges::any_of(in_order_, is_done) && std::ranges::all_of(in_order_, [&](const Source* source) {
           return source->pid == 0 || source->assembler.launched() == 0 || is_done(source);
         });
}

std::uint32_t Intake::passes() const {
  std::uint32_t most = 0;
  for (const Source* source : in_order_) most = std::max(most, source->assembler.passes);
  return most;
}

bool Intake::marked_region() const {
  return std::ranges::any_of(in_order_, [](const Source* source) { return source->assembler.marked_region; });
}

std::string Intake::why_nothing() const {
  if (in_order_.empty()) {
    const bool filtered = plan_.application_only || !plan_.process_names.empty();
    return fmt::format("No kernels were profiled: no process{} used CUDA.",
                       filtered ? " that --target-processes and its filter allow" : "");
  }
  std::vector<record::Tally> tallies;
  for (const Source* source : in_order_) tallies.push_back(source->assembler.tally);
  std::string text = explain_empty_selection(tallies, plan_.filters);
  if (plan_.mode == Mode::kSample) text += " Kernels shorter than the --period may get no sample.";
  if ((plan_.mode == Mode::kStep || plan_.mode == Mode::kRange) && !marked_region()) {
    text +=
        " This mode needs cudaProfilerStart and cudaProfilerStop in the program, or an NVTX range named by "
        "--nvtx-include.";
  }
  return text;
}

std::string explain_empty_selection(const std::vector<record::Tally>& tallies, const LaunchFilters& filters) {
  record::Tally tally;
  for (const record::Tally& each : tallies) {
    tally.seen += each.seen;
    for (const auto& [flag, count] : each.removed_by) tally.removed_by[flag] += count;
    std::ranges::copy(each.new_kernels, std::back_inserter(tally.new_kernels));
  }
  std::string text =
      fmt::format("No kernels were profiled. {} {} seen", tally.seen, tally.seen == 1 ? "launch was" : "launches were");
  for (const auto& [flag, count] : tally.removed_by) text += fmt::format("; {} removed by {}", count, flag);
  text += '.';
  if (tally.removed_by.contains("--kernel-name") || tally.removed_by.contains("--kernel-id")) {
    std::string wanted = filters.kernel_names.empty() ? filters.kernel_id : filters.kernel_names[0];
    if (wanted.starts_with("regex:")) wanted.erase(0, wanted.find(':') + 1);
    text +=
        fmt::format(" The nearest kernel names are: {}.", fmt::join(nearest_names(wanted, tally.new_kernels, 5), ", "));
  }
  return text;
}

}  // namespace warpscope::cli
