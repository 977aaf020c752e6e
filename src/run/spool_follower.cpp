#include "run/spool_follower.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "select/empty_selection.h"
#include "spool/presence.h"

namespace warpscope::run {

void SpoolFollower::on_record(Source& source, Record record) {
  if (const auto* hello = std::get_if<record::Connected>(&record)) {
    source.pid = hello->process.pid;
    observer_.status(fmt::format("Connected to process {} ({})", source.pid, hello->process.executable));
  } else if (const auto* notice = std::get_if<record::Notice>(&record)) {
    // `advise` has most of its answer without counters.
    const bool is_failure = notice->is_failure && (plan_.mode != Mode::kAdvise || source.assembler.has_stopped());
    failed_ |= is_failure;
    const bool is_new = told_.insert(notice->text).second;
    if (is_new && is_failure) observer_.error(notice->text);
    if (is_new && !is_failure) observer_.warning(notice->text);
  } else if (std::holds_alternative<record::Stopped>(record)) {
    failed_ = true;
  } else if (const auto* progress = std::get_if<record::Progress>(&record)) {
    progress_ = *progress;
    if (!first_pass_) first_pass_ = Clock::now();
  } else if (const auto* sampled = std::get_if<record::Sampled>(&record)) {
    // `advise` goes on to time the program's host, which must not share its cores.
    const Bytes* cubin = source.assembler.cubin(sampled->module);
    if (cubin != nullptr && plan_.mode != Mode::kAdvise) disassembly_.add(*sampled, *cubin);
  }
  const std::optional<Assembler::Finished> finished = source.assembler.add(std::move(record));
  if (!finished || plan_.mode == Mode::kSave) return;
  progress_.reset();
  observer_.launch_measured(finished->kernel, finished_++, finished->passes);
}

void SpoolFollower::read(Source& source, bool is_writer_gone) {
  if (source.broken) return;
  try {
    bool any = false;
    const auto consume = [&](std::string_view frame) {
      any = true;
      if (std::optional<Record> record = spool::decode_record(frame)) on_record(source, std::move(*record));
    };
    source.reader.read_new(consume);
    if (is_writer_gone) source.reader.read_held_back(consume);
    if (any) source.reader.discard_read();
  } catch (const Error& error) {
    source.broken = true;
    on_record(source,
              record::Notice{true, std::string("a process's results are damaged from some point on: ") + error.what()});
  }
}

void SpoolFollower::disconnect(Source& source) {
  progress_.reset();
  if (source.pid != 0) observer_.status(fmt::format("Disconnected from process {}", std::exchange(source.pid, 0)));
}

void SpoolFollower::poll() {
  for (const std::filesystem::path& path : folder_.spools()) {
    if (sources_.contains(path)) continue;
    in_order_.push_back(&sources_.emplace(path, Source{spool::FrameReader(path), Assembler(plan_)}).first->second);
  }
  for (Source* source : in_order_) {
    const bool is_gone = source->pid != 0 && !spool::presence_in(source->reader.path());
    read(*source, is_gone);
    if (is_gone) disconnect(*source);
  }
  disassembly_.go_on();
  show_progress();
  if (plan_.is_live && Clock::now() >= next_refresh_) show_recent_work();
}

void SpoolFollower::show_recent_work() {
  next_refresh_ = Clock::now() + std::chrono::seconds(1);
  Profile recent;
  for (const Source* source : in_order_) {
    if (source->pid != 0) recent.append(source->assembler.recent());
  }
  host_lines_.look_up(recent);
  observer_.recent_work(std::move(recent));
}

// Only launches that the program has made, or that -c promises, can be counted on.
void SpoolFollower::show_progress() {
  if (!progress_ || !first_pass_ || progress_->passes == 0) {
    observer_.progress(std::nullopt);
    return;
  }
  Progress progress{.pass = progress_->pass, .passes = progress_->passes, .elapsed = Clock::now() - *first_pass_};
  const std::uint64_t promised =
      plan_.filters.chosen.empty() ? plan_.filters.count.value_or(0) : plan_.filters.chosen_count();
  progress.knows_total = (promised > 0 || plan_.mode == Mode::kAdvise) && plan_.filters.mode == FilterMode::kGlobal;
  for (const Source* source : in_order_) {
    progress.known_launches += std::max(source->assembler.launched(), promised);
    progress.finished_launches += source->assembler.settled_in_run();
  }
  const double under_way = static_cast<double>(progress_->launches * progress_->pass) / progress_->passes;
  const double done = static_cast<double>(progress.finished_launches) + under_way;
  progress.fraction = std::min(1.0, done / static_cast<double>(std::max<std::uint64_t>(progress.known_launches, 1)));
  warn_if_long(progress);
  observer_.progress(progress);
}

// With no end in sight, a run that has gone on for a third of a minute is likely to pass one.
void SpoolFollower::warn_if_long(const Progress& progress) {
  constexpr Duration kLong = std::chrono::minutes(1);
  if (has_warned_of_length_ || plan_.mode != Mode::kKernel || progress.finished_launches == 0) return;
  if (std::ranges::any_of(in_order_, [](const Source* source) { return source->assembler.has_passed_over_any(); }))
    return;
  const bool is_long =
      progress.knows_total ? progress.elapsed > progress.fraction * kLong : progress.elapsed > kLong / 3;
  if (!is_long) return;
  has_warned_of_length_ = true;
  observer_.status(
      fmt::format("This {} take over a minute: each launch costs {:.0f} ms. --top N measures each "
                  "kind of launch once, 'survey' replays nothing, and -c N stops after N launches",
                  progress.knows_total ? "will" : "may",
                  std::chrono::duration<double, std::milli>(progress.elapsed).count() /
                      static_cast<double>(progress.finished_launches)));
}

void SpoolFollower::end_run() {
  poll();
  for (Source* source : in_order_) {
    const bool ended = source->pid == 0;
    disconnect(*source);
    if (ended) source->reader.cut_unfinished_frame();
    source->assembler.begin_run();
  }
  observer_.progress(std::nullopt);
}

std::map<Variables, Profile> SpoolFollower::take() {
  disassembly_.finish();
  std::vector<Source*> by_rank = in_order_;
  std::ranges::stable_sort(by_rank, {}, [](const Source* source) { return source->assembler.process.rank; });
  std::map<Variables, Profile> profiles;
  for (Source* source : by_rank) {
    Profile part = source->assembler.take(!marked_region());
    // A wrapper such as torchrun starts CUDA too, and launches nothing.
    const bool has_memory = std::ranges::any_of(part.gpus, [](const Gpu& gpu) { return gpu.memory.has_value(); });
    if (!part.launches.empty() || has_memory) profiles[source->assembler.variables].append(std::move(part));
  }
  return profiles;
}

bool SpoolFollower::any_running() const {
  return std::ranges::any_of(in_order_, [](const Source* source) { return source->pid != 0; });
}

std::vector<pid_t> SpoolFollower::running() const {
  std::vector<pid_t> pids;
  for (const Source* source : in_order_) {
    const std::optional<spool::Presence> presence = spool::presence_in(source->reader.path());
    if (presence && presence->pid) pids.push_back(*presence->pid);
  }
  return pids;
}

bool SpoolFollower::has_flushed(std::uint32_t collection) const {
  return std::ranges::all_of(in_order_, [&](const Source* source) {
    return source->pid == 0 || !source->assembler.uses_gpu() || source->assembler.has_stopped() ||
           source->assembler.collection_ended >= collection;
  });
}

bool SpoolFollower::has_settled(std::uint64_t launches) const {
  const auto is_done = [&](const Source* source) { return source->assembler.settled_in_run() >= launches; };
  return std::ranges::any_of(in_order_, is_done) && std::ranges::all_of(in_order_, [&](const Source* source) {
           return source->pid == 0 || source->assembler.launched() == 0 || is_done(source);
         });
}

bool SpoolFollower::has_answer() {
  // A rank that never finds a loop must not hold back the answer for the others.
  constexpr Duration kLongestWaitForRanks = std::chrono::seconds(30);
  if (std::ranges::none_of(in_order_, [](const Source* source) { return source->assembler.has_answer(); }))
    return false;
  if (!first_answer_) first_answer_ = Clock::now();
  const bool has_all = std::ranges::all_of(in_order_, [](const Source* source) {
    return source->pid == 0 || source->assembler.has_answer() ||
           (!source->assembler.has_step() && source->assembler.launched() == 0);
  });
  if (!has_all && Clock::now() - *first_answer_ < kLongestWaitForRanks) return false;
  first_answer_.reset();
  return true;
}

std::uint32_t SpoolFollower::passes() const {
  std::uint32_t most = 0;
  for (const Source* source : in_order_) most = std::max(most, source->assembler.passes);
  return most;
}

bool SpoolFollower::marked_region() const {
  return std::ranges::any_of(in_order_, [](const Source* source) { return source->assembler.marked_region; });
}

std::string SpoolFollower::why_nothing() const {
  if (in_order_.empty()) {
    const bool filtered = plan_.application_only || !plan_.process_names.empty();
    return fmt::format("No kernels were profiled: no process{} used CUDA.",
                       filtered ? " that --target-processes and its filter allow" : "");
  }
  if (plan_.mode == Mode::kMemory) return "The program allocated no GPU memory.";
  if (plan_.mode == Mode::kAdvise)
    return "There is no step to advise on: the program launched no kernel of its own, or none within its marks.";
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

std::string spool_failure(const std::filesystem::path& folder, int error) {
  return fmt::format("profiling stopped early, because {} could not be written: {}. Free some space, or set TMPDIR",
                     folder.string(), std::generic_category().message(error));
}

}  // namespace warpscope::run
