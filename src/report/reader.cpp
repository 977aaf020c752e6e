#include <fmt/format.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/process.h"
#include "report/checksum.h"
#include "report/columns.h"
#include "report/database.h"
#include "report/json_forms.h"  // Found by nlohmann::json.
#include "report/migrations.h"
#include "report/report.h"

namespace warpscope::report {
namespace {

using nlohmann::json;

constexpr int kDeepestJson = 8;

json parsed(const std::string& text) {
  return json::parse(text, [](int depth, json::parse_event_t, const json&) {
    if (depth > kDeepestJson) throw Error("a list is nested too deeply");
    return true;
  });
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw Error(otherwise);
}

std::vector<double> parse_values(std::string_view text, std::size_t metrics) {
  constexpr const char* kWrong = "a launch's values are not a list of numbers";
  require(text.starts_with('[') && text.ends_with(']'), kWrong);
  std::vector<double> values;
  if (text.size() > 2) values.reserve(std::min(metrics, text.size()));
  for (std::size_t at = 1; at + 1 < text.size();) {
    const std::size_t end = text.find_first_of(",]", at);
    double& value = values.emplace_back(NAN);
    require(text.substr(at, end - at) == "null" || std::from_chars(&text[at], &text[end], value).ptr == &text[end],
            kWrong);
    at = end + 1;
  }
  require(values.size() <= metrics, "a launch has more values than there are metrics");
  return values;
}

Bytes unpacked(const Bytes& packed) {
  const std::uint64_t bytes = ZSTD_getFrameContentSize(packed.data(), packed.size());
  require(bytes <= kGiB, "a cubin is damaged, or larger than 1 GiB");
  Bytes image(bytes);
  const std::size_t result = ZSTD_decompress(image.data(), image.size(), packed.data(), packed.size());
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  require(result == bytes, "a cubin is damaged");
  return image;
}

Launch& launch_with(Profile& profile, std::uint64_t id) {
  const Launch* found = profile.find_launch(id);
  require(found != nullptr, "a row names a launch that is not there");
  return profile.launches[static_cast<std::size_t>(found - profile.launches.data())];
}

Gpu& gpu_with(Profile& profile, std::uint32_t id) {
  require(id < profile.gpus.size(), "a row names a GPU that is not there");
  return profile.gpus[id];
}

void read_settings(const Database& database, Profile& profile) {
  json entries = json::object();
  std::string key;
  std::string value;
  for (RowReader rows = database.query("SELECT key, value FROM settings"); rows.next();) {
    rows("key", key);
    rows("value", value);
    entries[key] = parsed(value);
  }
  Settings& settings = profile.settings;
  const std::optional<Mode> mode = mode_named(entries.at("mode").get<std::string>());
  if (!mode) throw Error("its mode is unknown");
  settings.mode = *mode;
  entries.at("tool_version").get_to(settings.tool_version);
  entries.at("command").get_to(settings.command);
  entries.at("selecting_flags").get_to(settings.selecting_flags);
  settings.filters_by_name = entries.value("filters_by_name", false);
  entries.at("evict_cache").get_to(settings.evict_cache);
  entries.at("sections").get_to(settings.sections);
  entries.at("own_sections").get_to(settings.own_sections);
  entries.at("typed_metrics").get_to(settings.typed_metrics);
  entries.at("unlisted_ns").get_to(settings.unlisted_ns);
  entries.at("expansions").get_to(profile.expansions);
  entries.at("lost").get_to(profile.lost);
  if (!entries.contains("trials")) return;
  const Trials& trials = profile.trials.emplace(entries["trials"].get<Trials>());
  require(!trials.compares_commands || trials.trials.size() == 1, "a comparison has no trial");
  for (const Trial& trial : trials.trials)
    require(trial.outcome <= Trial::Outcome::kFailed, "a trial's outcome is unknown");
}

void read_lists(const Database& database, Profile& profile, std::int64_t version) {
  std::uint32_t id = 0;
  for (RowReader rows = database.query("SELECT * FROM processes ORDER BY id"); rows.next();) {
    ProcessInfo& each = profile.processes.emplace_back();
    process_columns(rows, id, each);
    require(id + 1 == profile.processes.size(), "a process is missing");
  }
  std::string attributes;
  std::string ceilings;
  for (RowReader rows = database.query("SELECT * FROM gpus ORDER BY id"); rows.next();) {
    Gpu& gpu = profile.gpus.emplace_back();
    gpu_columns(rows, id, gpu, attributes, ceilings);
    require(id + 1 == profile.gpus.size() && gpu.process < profile.processes.size(), "a GPU or process is missing");
    parsed(attributes).get_to(gpu.info.attributes);
    parsed(ceilings).get_to(gpu.ceilings);
    std::string usage = "null";
    if (version >= 2) rows("usage", usage);
    if (usage != "null") gpu.usage = parsed(usage).get<GpuUsage>();
    std::string memory = "null";
    if (version >= 3) rows("memory", memory);
    if (memory != "null") gpu.memory = parsed(memory).get<MemoryUse>();
  }
  std::string mangled;
  std::string binary;
  for (RowReader rows = database.query("SELECT * FROM kernels ORDER BY id"); rows.next();) {
    rows("id", id);
    rows("mangled", mangled);
    if (version >= 3) rows("binary", binary);
    require(profile.add_kernel(mangled, binary) == id, "a kernel is missing");
  }
  MetricInfo metric;
  for (RowReader rows = database.query("SELECT * FROM metrics ORDER BY id"); rows.next();) {
    rows("id", id);
    rows("name", metric.name);
    rows("unit", metric.unit);
    require(profile.add_metric(metric) == id, "a metric is missing");
  }
  for (RowReader rows = database.query("SELECT * FROM notices"); rows.next();) {
    record::Notice& notice = profile.notices.emplace_back();
    rows("is_failure", notice.is_failure);
    rows("text", notice.text);
  }
}

void read_call_sites(const Database& database, Profile& profile, std::int64_t version) {
  std::size_t id = 0;
  std::string frames;
  std::string operators;
  std::string shapes;
  std::string configuration;
  for (RowReader rows = database.query("SELECT * FROM call_sites ORDER BY id"); rows.next();) {
    CallSite& site = profile.call_sites.emplace_back();
    call_site_columns(rows, id, site, frames, operators, shapes, configuration, version);
    require(static_cast<std::size_t>(site.activity) < kHostActivities, "a call site has an unknown activity");
    require(id + 1 == profile.call_sites.size(), "a call site is missing");
    parsed(frames).get_to(site.frames);
    parsed(operators).get_to(site.operators);
    parsed(shapes).get_to(site.shapes);
    parsed(configuration).get_to(site.configuration);
  }
}

void read_steps(const Database& database, Profile& profile, std::int64_t version) {
  for (RowReader rows = database.query("SELECT * FROM steps ORDER BY gpu"); rows.next();) {
    Step& step = profile.steps.emplace_back();
    step_columns(rows, step, version);
    gpu_with(profile, step.gpu);
  }
  std::uint32_t gpu = 0;
  std::string reads_from;
  for (RowReader rows = database.query("SELECT * FROM step_calls ORDER BY rowid"); rows.next();) {
    StepCall call;
    step_call_columns(rows, gpu, call, reads_from);
    parsed(reads_from).get_to(call.reads_from);
    const auto step = std::ranges::find(profile.steps, gpu, &Step::gpu);
    require(step != profile.steps.end() && call.kind <= StepCall::Kind::kOutside, "a call belongs to no step");
    require(call.start_ns <= call.end_ns && call.host_start_ns <= call.host_end_ns, "a call ends before it starts");
    require(std::max(call.site, call.host_work) < profile.call_sites.size(), "a call names a site that is not there");
    require(std::ranges::all_of(call.reads_from, [&](std::uint32_t source) { return source < step->calls.size(); }),
            "a call reads from a later one");
    step->calls.push_back(std::move(call));
  }
  if (version < 3) return;
  for (RowReader rows = database.query("SELECT * FROM host_stalls ORDER BY rowid"); rows.next();) {
    HostStall stall;
    host_stall_columns(rows, gpu, stall);
    const auto step = std::ranges::find(profile.steps, gpu, &Step::gpu);
    require(step != profile.steps.end() && stall.step < step->steps_watched, "a stall belongs to no step");
    require(stall.site < profile.call_sites.size(), "a stall names a site that is not there");
    step->stalls.push_back(stall);
  }
  for (RowReader rows = database.query("SELECT * FROM earlier_loops ORDER BY rowid"); rows.next();) {
    EarlierLoop loop;
    earlier_loop_columns(rows, gpu, loop);
    const auto step = std::ranges::find(profile.steps, gpu, &Step::gpu);
    require(step != profile.steps.end(), "a loop belongs to no step");
    require(std::max(loop.first_site, loop.last_site) < profile.call_sites.size(),
            "a loop names a site that is not there");
    step->earlier_loops.push_back(loop);
  }
}

void check_memory(const MemoryUse& use, const Profile& profile) {
  for (const MemoryHolder& holder : use.holders) {
    const std::size_t stretches = use.holders.front().allocations.size();
    require(holder.site < profile.call_sites.size() && holder.allocator <= Allocator::kEarlier &&
                holder.allocations.size() == stretches && holder.least_bytes.size() == stretches &&
                holder.least_blocks.size() == stretches,
            "a holder of memory is damaged");
  }
  require(use.failure.site < profile.call_sites.size(), "a failed allocation names a site that is not there");
  for (const MemoryMoment* moment : {&use.peak, &use.failure.moment}) {
    for (const MemoryMoment::Held& held : moment->held)
      require(held.holder < use.holders.size(), "memory has a holder that is not there");
  }
}

void read_launches(const Database& database, Profile& profile, std::int64_t version) {
  LaunchExtras extras;
  // A list that grew would for a moment need room for a long run's launches twice over.
  RowReader counted = database.query("SELECT count(*) AS launches FROM launches");
  std::uint64_t count = 0;
  if (counted.next()) counted("launches", count);
  profile.launches.reserve(count);
  for (RowReader rows = database.query("SELECT * FROM launches ORDER BY id"); rows.next();) {
    Launch& launch = profile.launches.emplace_back();
    launch_columns(rows, launch, extras, version);
    require(launch.kernel < profile.kernels().size(), "a launch names a kernel that is not there");
    require(launch.site.origin <= Origin::kSamples && launch.stands_for > 0, "a launch is of an unknown kind");
    require(launch.site.call_site < profile.call_sites.size(), "a launch names a call site that is not there");
    const Gpu& gpu = gpu_with(profile, launch.gpu);
    launch.process = gpu.process;
    launch.site.device = gpu.info.ordinal;
    if (extras.duration_ns) {
      const std::uint64_t start_ns = extras.start_ns.value_or(0);
      launch.timing =
          Timing{start_ns, start_ns + *extras.duration_ns, extras.traced_stream, extras.shared_config_bytes};
    }
    for (const json& range : parsed(extras.nvtx)) {
      launch.site.nvtx.push_back({range.at("domain"), range.at("name"), range.at("pushed")});
    }
    parsed(extras.repeats_ns).get_to(launch.repeats_ns);
    launch.values = parse_values(extras.metric_values, profile.metrics().size());
  }
}

void read_source_data(const Database& database, Profile& profile) {
  std::uint64_t id = 0;
  for (RowReader rows = database.query("SELECT * FROM launch_sources"); rows.next();) {
    SourceData source;
    PcSamples samples;
    std::optional<std::uint64_t> total;
    launch_source_columns(rows, id, source.module, total, samples);
    samples.total = total.value_or(0);
    if (total) source.samples = samples;
    launch_with(profile, id).source = std::move(source);
  }
  const auto source_with = [&](std::uint64_t launch) -> SourceData& {
    std::optional<SourceData>& source = launch_with(profile, launch).source;
    if (!source) throw Error("a launch's source data has no head");
    return *source;
  };
  CodeAddress at;
  std::string stalls;
  for (RowReader rows = database.query("SELECT * FROM samples"); rows.next();) {
    sample_columns(rows, id, at, stalls);
    std::optional<PcSamples>& samples = source_with(id).samples;
    if (!samples) throw Error("a launch's samples have no total");
    parsed(stalls).get_to(samples->stalls[at]);
  }
  for (RowReader rows = database.query("SELECT * FROM counts"); rows.next();) {
    InstructionCounts counts;
    count_columns(rows, id, at, counts);
    source_with(id).counts[at] = counts;
  }
}

void read_code(const Database& database, Profile& profile, std::int64_t version) {
  ModuleId id = 0;
  Bytes packed;
  for (RowReader rows = database.query("SELECT * FROM modules"); rows.next();) {
    rows("id", id);
    rows("cubin_zstd", packed);
    profile.modules[id].image = unpacked(packed);
  }
  std::string function;
  std::string lines;
  for (RowReader rows = database.query("SELECT * FROM instructions ORDER BY rowid"); rows.next();) {
    Instruction instruction;
    instruction_columns(rows, id, function, instruction, lines, version);
    for (const json& each : parsed(lines)) instruction.lines.push_back({each.at(0), each.at(1)});
    std::vector<Instruction>& code = profile.modules[id].functions[function];
    require(instruction.offset == code.size() * Instruction::kBytes, "an instruction is missing");
    code.push_back(std::move(instruction));
  }
  std::string path;
  for (RowReader rows = database.query("SELECT * FROM sources"); rows.next();) {
    rows("path", path);
    rows("text", profile.sources[path]);
    profile.may_share_sources = true;
  }
}

void read_timeline(const Database& database, Profile& profile, std::int64_t version) {
  std::uint32_t gpu = 0;
  for (RowReader rows = database.query("SELECT * FROM events"); rows.next();) {
    TimelineEvent event;
    event_columns(rows, gpu, event, version);
    require(event.call_site < profile.call_sites.size(), "an event names a call site that is not there");
    require(event.kind <= EventKind::kHostWork && event.start_ns <= event.end_ns, "an event is of an unknown kind");
    event.device = gpu_with(profile, gpu).info.ordinal;
    profile.gpus[gpu].events.push_back(std::move(event));
  }
  for (RowReader rows = database.query("SELECT * FROM series"); rows.next();) {
    std::optional<std::uint64_t> launch;
    std::string metric;
    std::string points;
    series_columns(rows, launch, gpu, metric, points);
    TimeSeries& series = launch ? launch_with(profile, launch.value_or(0)).series : gpu_with(profile, gpu).tracks;
    for (const json& point : parsed(points)) {
      const bool is_gap = !launch && point.at(1).is_null();
      series[metric].push_back({point.at(0), is_gap ? NAN : point.at(1).get<double>()});
    }
  }
}

// Earlier formats have none, and a user who edits a report deletes it.
void verify_checksum(const Database& database) {
  RowReader row = database.query(fmt::format("SELECT value FROM settings WHERE key = '{}'", kChecksumKey));
  if (!row.next()) return;
  std::string stored;
  row("value", stored);
  require(parsed(stored) == checksum_of(database), "its content does not match its checksum");
}

template <class Value>
Value pragma(const Database& database, const std::string& name, const std::string& argument = "") {
  RowReader row = database.query("PRAGMA " + name + argument);
  Value value{};
  if (row.next()) row(name, value);
  return value;
}

UsageError not_a_report(const std::filesystem::path& path) {
  return UsageError{path.string() + " is not a warpscope report. Write one with 'warpscope -o NAME PROGRAM'"};
}

// Returns the first bytes, which are SQLite's header.
std::string read_header(std::ifstream& file, const std::filesystem::path& path) {
  constexpr std::size_t kHeaderBytes = 100;
  if (!file) throw UsageError("cannot read " + path.string() + ": " + system_reason() + ". Check the report's name");
  std::string header(kHeaderBytes, '\0');
  file.read(header.data(), static_cast<std::streamsize>(header.size()));
  if (header.starts_with("NVR")) {
    throw UsageError(path.string() +
                     " is in NVIDIA's own report format, which warpscope does not read. "
                     "Profile the program again with 'warpscope -o NAME PROGRAM'");
  }
  if (!header.starts_with("SQLite format 3")) throw not_a_report(path);
  return header;
}

// SQLite cannot read a pipe, and it writes beside a database that some other program has put in WAL mode.
bool needs_copy(const std::filesystem::path& path, const std::string& header) {
  constexpr std::size_t kWriteVersionByte = 18;
  return !is_regular_file(path) || header[kWriteVersionByte] == 2;
}

void copy_as_plain_database(const std::filesystem::path& path, const std::string& header, std::ifstream& rest,
                            const std::filesystem::path& copy) {
  std::ofstream out(copy, std::ios::binary);
  out << header << rest.rdbuf();
  out.close();
  if (out.bad())
    throw UsageError("cannot copy " + path.string() + " to " + copy.string() + ": " + system_reason() + ". Set TMPDIR");
  if (const std::string log = path.string() + "-wal"; std::filesystem::exists(log))
    std::filesystem::copy_file(log, copy.string() + "-wal");
  permissions(copy, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  Database(copy, Database::Access::kWrite).execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE");
}

}  // namespace

Profile read(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string header = read_header(file, path);
  try {
    std::optional<TemporaryFolder> folder;
    const std::filesystem::path plain = needs_copy(path, header) ? folder.emplace().path() / "report" : path;
    if (folder) copy_as_plain_database(path, header, file, plain);
    const Database database(plain, Database::Access::kRead);
    if (pragma<std::int64_t>(database, "application_id") != kApplicationId) throw not_a_report(path);
    const auto version = pragma<std::int64_t>(database, "user_version");
    require(version >= 1, "it has no format version");
    if (version > kFormatVersion) {
      throw UsageError(
          fmt::format("{} has format version {}, and this warpscope reads up to version {}. Upgrade warpscope",
                      path.string(), version, kFormatVersion));
    }
    // SQLite reads the missing end of a last page as zeros.
    require(file_size(plain) >=
                pragma<std::uint64_t>(database, "page_count") * pragma<std::uint64_t>(database, "page_size"),
            "it is cut short");
    require(pragma<std::string>(database, "quick_check", "(1)") == "ok", "its tables are inconsistent");
    Profile profile;
    read_settings(database, profile);
    read_lists(database, profile, version);
    if (version >= 2) {
      read_call_sites(database, profile, version);
      read_steps(database, profile, version);
    }
    for (const Gpu& gpu : profile.gpus) {
      if (gpu.memory) check_memory(*gpu.memory, profile);
    }
    read_launches(database, profile, version);
    read_source_data(database, profile);
    read_code(database, profile, version);
    read_timeline(database, profile, version);
    verify_checksum(database);
    migrate(profile, version);
    profile.count_namesakes();
    return profile;
  } catch (const UsageError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw Error("there is not enough memory to read " + path.string() +
                ". Raise the limit (ulimit -v), or use a larger machine");
  } catch (const std::exception& error) {
    throw UsageError(path.string() + " is damaged (" + error.what() + "). Copy it again, or profile again");
  }
}

}  // namespace warpscope::report
