#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "report/database.h"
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
  require(ZSTD_decompress(image.data(), image.size(), packed.data(), packed.size()) == bytes, "a cubin is damaged");
  return image;
}

Launch& launch_with(Profile& profile, std::uint64_t id) {
  const auto found = std::ranges::lower_bound(profile.launches, id, {}, &Launch::id);
  require(found != profile.launches.end() && found->id == id, "a row names a launch that is not there");
  return *found;
}

Gpu& gpu_with(Profile& profile, std::uint32_t id) {
  require(id < profile.gpus.size(), "a row names a GPU that is not there");
  return profile.gpus[id];
}

void read_settings(const Database& database, Profile& profile) {
  json entries = json::object();
  std::string key;
  std::string value;
  for (Statement rows = database.query("SELECT key, value FROM settings"); rows.next_row();) {
    rows.read(key, value);
    entries[key] = parsed(value);
  }
  Settings& settings = profile.settings;
  const std::optional<Mode> mode = mode_named(entries.at("mode").get<std::string>());
  if (!mode) throw Error("its mode is unknown");
  settings.mode = *mode;
  entries.at("tool_version").get_to(settings.tool_version);
  entries.at("command").get_to(settings.command);
  entries.at("selecting_flags").get_to(settings.selecting_flags);
  entries.at("evict_cache").get_to(settings.evict_cache);
  entries.at("sections").get_to(settings.sections);
  entries.at("own_sections").get_to(settings.own_sections);
  entries.at("typed_metrics").get_to(settings.typed_metrics);
  entries.at("unlisted_ns").get_to(settings.unlisted_ns);
  entries.at("expansions").get_to(profile.expansions);
  entries.at("lost").get_to(profile.lost);
}

void read_lists(const Database& database, Profile& profile) {
  std::uint32_t id = 0;
  for (Statement rows = database.query("SELECT * FROM processes ORDER BY id"); rows.next_row();) {
    ProcessInfo& each = profile.processes.emplace_back();
    rows.read(id, each.pid, each.executable, each.host, each.rank, each.driver_version, each.cupti_version);
    require(id + 1 == profile.processes.size(), "a process is missing");
  }
  std::string attributes;
  std::string ceilings;
  for (Statement rows = database.query("SELECT * FROM gpus ORDER BY id"); rows.next_row();) {
    Gpu& gpu = profile.gpus.emplace_back();
    rows.read(id, gpu.process, gpu.info.ordinal, gpu.info.name, gpu.info.chip, gpu.info.uuid, attributes, ceilings);
    require(id + 1 == profile.gpus.size() && gpu.process < profile.processes.size(), "a GPU or process is missing");
    parsed(attributes).get_to(gpu.info.attributes);
    parsed(ceilings).get_to(gpu.ceilings);
  }
  std::string mangled;
  for (Statement rows = database.query("SELECT id, mangled FROM kernels ORDER BY id"); rows.next_row();) {
    rows.read(id, mangled);
    require(profile.add_kernel(mangled) == id, "a kernel is missing");
  }
  MetricInfo metric;
  for (Statement rows = database.query("SELECT * FROM metrics ORDER BY id"); rows.next_row();) {
    rows.read(id, metric.name, metric.unit);
    require(profile.add_metric(metric) == id, "a metric is missing");
  }
  for (Statement rows = database.query("SELECT * FROM notices"); rows.next_row();) {
    record::Notice& notice = profile.notices.emplace_back();
    rows.read(notice.is_failure, notice.text);
  }
}

void read_launches(const Database& database, Profile& profile) {
  std::string nvtx;
  std::string repeats;
  std::string values;
  for (Statement rows = database.query("SELECT * FROM launches ORDER BY id"); rows.next_row();) {
    Launch& launch = profile.launches.emplace_back();
    LaunchShape& shape = launch.shape;
    Timing timing;
    std::optional<std::uint64_t> duration_ns;
    rows.read(launch.id, launch.gpu, launch.kernel, launch.site.context, launch.site.stream, launch.site.origin,
              shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y, shape.block.z, shape.cluster.x,
              shape.cluster.y, shape.cluster.z, shape.registers, shape.static_shared_bytes, shape.dynamic_shared_bytes,
              shape.local_bytes, shape.debug_build, timing.start_ns, duration_ns, timing.stream,
              timing.shared_config_bytes, launch.passes, launch.precision, launch.not_measured, launch.no_source,
              launch.no_series, launch.stands_for, launch.total_ns, nvtx, repeats, values);
    require(launch.kernel < profile.kernels().size(), "a launch names a kernel that is not there");
    require(launch.site.origin <= Origin::kSamples && launch.stands_for > 0, "a launch is of an unknown kind");
    const Gpu& gpu = gpu_with(profile, launch.gpu);
    launch.process = gpu.process;
    launch.site.device = gpu.info.ordinal;
    timing.end_ns = timing.start_ns + duration_ns.value_or(0);
    if (duration_ns) launch.timing = timing;
    for (const json& range : parsed(nvtx)) {
      launch.site.nvtx.push_back({range.at("domain"), range.at("name"), range.at("pushed")});
    }
    parsed(repeats).get_to(launch.repeats_ns);
    launch.values = parse_values(values, profile.metrics().size());
  }
}

void read_source_data(const Database& database, Profile& profile) {
  std::uint64_t id = 0;
  for (Statement rows = database.query("SELECT * FROM launch_sources"); rows.next_row();) {
    SourceData source;
    PcSamples samples;
    std::optional<std::uint64_t> total;
    rows.read(id, source.module, total, samples.dropped, samples.period_cycles, samples.runs);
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
  for (Statement rows = database.query("SELECT * FROM samples"); rows.next_row();) {
    rows.read(id, at.function, at.offset, stalls);
    std::optional<PcSamples>& samples = source_with(id).samples;
    if (!samples) throw Error("a launch's samples have no total");
    parsed(stalls).get_to(samples->stalls[at]);
  }
  for (Statement rows = database.query("SELECT * FROM counts"); rows.next_row();) {
    rows.read(id, at.function, at.offset);
    InstructionCounts& each = source_with(id).counts[at];
    rows.read(each.executed, each.active_threads, each.enabled_threads, each.global_sectors, each.ideal_global_sectors,
              each.local_sectors, each.shared_wavefronts, each.ideal_shared_wavefronts);
  }
}

void read_code(const Database& database, Profile& profile) {
  ModuleId id = 0;
  Bytes packed;
  for (Statement rows = database.query("SELECT * FROM modules"); rows.next_row();) {
    rows.read(id, packed);
    profile.modules[id].image = unpacked(packed);
  }
  std::string function;
  std::string lines;
  for (Statement rows = database.query("SELECT * FROM instructions ORDER BY rowid"); rows.next_row();) {
    Instruction instruction;
    rows.read(id, function, instruction.offset, instruction.sass, instruction.control, lines);
    for (const json& each : parsed(lines)) instruction.lines.push_back({each.at(0), each.at(1)});
    std::vector<Instruction>& code = profile.modules[id].functions[function];
    require(instruction.offset == code.size() * Instruction::kBytes, "an instruction is missing");
    code.push_back(std::move(instruction));
  }
  std::string path;
  for (Statement rows = database.query("SELECT * FROM sources"); rows.next_row();) {
    rows.read(path);
    rows.read(profile.sources[path]);
  }
}

void read_timeline(const Database& database, Profile& profile) {
  std::uint32_t gpu = 0;
  for (Statement rows = database.query("SELECT * FROM events"); rows.next_row();) {
    TimelineEvent event;
    rows.read(gpu, event.kind, event.name, event.lane, event.start_ns, event.end_ns, event.bytes);
    require(event.kind <= EventKind::kNvtx && event.start_ns <= event.end_ns, "an event is of an unknown kind");
    event.device = gpu_with(profile, gpu).info.ordinal;
    profile.gpus[gpu].events.push_back(std::move(event));
  }
  bool of_launch = false;
  std::uint64_t launch = 0;
  std::string metric;
  std::string points;
  for (Statement rows = database.query("SELECT launch IS NOT NULL, * FROM series"); rows.next_row();) {
    rows.read(of_launch, launch, gpu, metric, points);
    TimeSeries& series = of_launch ? launch_with(profile, launch).series : gpu_with(profile, gpu).tracks;
    for (const json& point : parsed(points)) series[metric].push_back({point.at(0), point.at(1)});
  }
}

template <class Value>
Value pragma(const Database& database, const std::string& name) {
  Statement row = database.query("PRAGMA " + name);
  Value value{};
  if (row.next_row()) row.read(value);
  return value;
}

UsageError not_a_report(const std::filesystem::path& path) {
  return UsageError{path.string() + " is not a warpscope report. Write one with 'warpscope -o NAME PROGRAM'"};
}

void check_start_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError("cannot read " + path.string() + ": " + system_reason() + ". Check the report's name");
  std::string start(16, '\0');
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  if (start.starts_with("NVR")) {
    throw UsageError(path.string() +
                     " is in NVIDIA's own report format, which warpscope does not read. "
                     "Profile the program again with 'warpscope -o NAME PROGRAM'");
  }
  if (!start.starts_with("SQLite format 3")) throw not_a_report(path);
}

}  // namespace

Profile read(const std::filesystem::path& path) {
  check_start_of(path);
  try {
    const Database database(path, Database::Access::kRead);
    if (pragma<std::int64_t>(database, "application_id") != kApplicationId) throw not_a_report(path);
    if (const auto version = pragma<std::int64_t>(database, "user_version"); version != kFormatVersion) {
      throw UsageError(fmt::format("{} has format version {}, and this warpscope reads version {}. Upgrade warpscope",
                                   path.string(), version, kFormatVersion));
    }
    // SQLite reads the missing end of a last page as zeros.
    require(
        file_size(path) >= pragma<std::uint64_t>(database, "page_count") * pragma<std::uint64_t>(database, "page_size"),
        "it is cut short");
    require(pragma<std::string>(database, "quick_check(1)") == "ok", "its tables are inconsistent");
    Profile profile;
    for (const auto part : {read_settings, read_lists, read_launches, read_source_data, read_code, read_timeline}) {
      part(database, profile);
    }
    return profile;
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    throw UsageError(path.string() + " is damaged (" + error.what() + "). Copy it again, or profile again");
  }
}

}  // namespace warpscope::report
