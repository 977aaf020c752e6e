#include <fmt/format.h>
#include <zstd.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "embedded/schema.h"
#include "report/database.h"
#include "report/report.h"

namespace warpscope::report {
namespace {

using nlohmann::json;

std::string text_of(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

// By hand, because a merged report has tens of millions of these.
std::string text_of_values(const std::vector<double>& values) {
  std::string text = "[";
  for (const double value : values) {
    if (text.size() > 1) text += ',';
    text += std::isfinite(value) ? fmt::to_string(value) : "null";
  }
  return text + "]";
}

Bytes packed(const Bytes& image) {
  Bytes out(ZSTD_compressBound(image.size()));
  const std::size_t bytes = ZSTD_compress(out.data(), out.size(), image.data(), image.size(), 1);
  if (ZSTD_isError(bytes) != 0) throw Error(ZSTD_getErrorName(bytes));
  out.resize(bytes);
  return out;
}

void write_series(Statement& insert, std::optional<std::uint64_t> launch, std::uint32_t gpu, const TimeSeries& series) {
  for (const auto& [metric, points] : series) {
    json list = json::array();
    for (const TimedValue& point : points) {
      if (std::isfinite(point.value)) list.push_back({point.time_ns, point.value});
    }
    insert.run(launch, gpu, metric, text_of(list));
  }
}

void write_header(Database& database, const Profile& profile) {
  const Settings& settings = profile.settings;
  const json entries = {{"tool_version", settings.tool_version},
                        {"mode", name_of(settings.mode)},
                        {"command", settings.command},
                        {"selecting_flags", settings.selecting_flags},
                        {"evict_cache", settings.evict_cache},
                        {"sections", settings.sections},
                        {"own_sections", settings.own_sections},
                        {"typed_metrics", settings.typed_metrics},
                        {"unlisted_ns", settings.unlisted_ns},
                        {"expansions", profile.expansions},
                        {"lost", profile.lost}};
  Statement insert = database.insert_into("settings");
  for (const auto& [key, value] : entries.items()) insert.run(key, text_of(value));

  insert = database.insert_into("processes");
  for (std::size_t id = 0; const ProcessInfo& each : profile.processes) {
    insert.run(id++, each.pid, each.executable, each.host, each.rank, each.driver_version, each.cupti_version);
  }
  insert = database.insert_into("kernels");
  for (std::size_t id = 0; const KernelNames& each : profile.kernels()) {
    insert.run(id++, each.mangled, each.templated, each.demangled);
  }
  insert = database.insert_into("metrics");
  for (std::size_t id = 0; const MetricInfo& each : profile.metrics()) insert.run(id++, each.name, each.unit);
  insert = database.insert_into("notices");
  for (const record::Notice& each : profile.notices) insert.run(each.is_failure, each.text);
}

void write_gpus(Database& database, const Profile& profile) {
  Statement gpus = database.insert_into("gpus");
  Statement events = database.insert_into("events");
  Statement series = database.insert_into("series");
  for (std::uint32_t id = 0; id < profile.gpus.size(); ++id) {
    const Gpu& gpu = profile.gpus[id];
    gpus.run(id, gpu.process, gpu.info.ordinal, gpu.info.name, gpu.info.chip, gpu.info.uuid,
             text_of(gpu.info.attributes), text_of(gpu.ceilings));
    for (const TimelineEvent& event : gpu.events) {
      events.run(id, event.kind, event.name, event.lane, event.start_ns, event.end_ns, event.bytes);
    }
    write_series(series, std::nullopt, id, gpu.tracks);
  }
}

void write_launches(Database& database, const Profile& profile) {
  Statement launches = database.insert_into("launches");
  Statement series = database.insert_into("series");
  for (const Launch& launch : profile.launches) {
    json nvtx = json::array();
    for (const NvtxRange& range : launch.site.nvtx) {
      nvtx.push_back({{"domain", range.domain}, {"name", range.name}, {"pushed", range.pushed}});
    }
    const LaunchShape& shape = launch.shape;
    const Timing timing = launch.timing.value_or(Timing{});
    launches.run(launch.id, launch.gpu, launch.kernel, launch.site.context, launch.site.stream, launch.site.origin,
                 shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y, shape.block.z, shape.cluster.x,
                 shape.cluster.y, shape.cluster.z, shape.registers, shape.static_shared_bytes,
                 shape.dynamic_shared_bytes, shape.local_bytes, shape.debug_build,
                 launch.timing ? std::optional(timing.start_ns) : std::nullopt, launch.duration_ns(), timing.stream,
                 timing.shared_config_bytes, launch.passes, launch.precision, launch.not_measured, launch.no_source,
                 launch.no_series, launch.stands_for, launch.total_ns, text_of(nvtx), text_of(launch.repeats_ns),
                 text_of_values(launch.values));
    write_series(series, launch.id, launch.gpu, launch.series);
  }
}

void write_source_data(Database& database, const Profile& profile) {
  Statement heads = database.insert_into("launch_sources");
  Statement samples = database.insert_into("samples");
  Statement counts = database.insert_into("counts");
  const PcSamples none;
  for (const Launch& launch : profile.launches) {
    if (!launch.source) continue;
    const SourceData& source = *launch.source;
    const PcSamples& taken = source.samples ? *source.samples : none;
    heads.run(launch.id, source.module, source.samples ? std::optional(taken.total) : std::nullopt, taken.dropped,
              taken.period_cycles, taken.runs);
    for (const auto& [at, stalls] : taken.stalls) samples.run(launch.id, at.function, at.offset, text_of(stalls));
    for (const auto& [at, each] : source.counts) {
      counts.run(launch.id, at.function, at.offset, each.executed, each.active_threads, each.enabled_threads,
                 each.global_sectors, each.ideal_global_sectors, each.local_sectors, each.shared_wavefronts,
                 each.ideal_shared_wavefronts);
    }
  }
}

void write_code(Database& database, const Profile& profile) {
  Statement modules = database.insert_into("modules");
  Statement instructions = database.insert_into("instructions");
  for (const auto& [id, module] : profile.modules) {
    modules.run(id, packed(module.image));
    for (const auto& [function, code] : module.functions) {
      for (const Instruction& instruction : code) {
        json lines = json::array();
        for (const SourceLine& each : instruction.lines) lines.push_back(json::array({each.file, each.line}));
        instructions.run(id, function, instruction.offset, instruction.sass, instruction.control, text_of(lines));
      }
    }
  }
  Statement sources = database.insert_into("sources");
  for (const auto& [path, text] : profile.sources) sources.run(path, text);
}

}  // namespace

std::filesystem::path write(const Profile& profile, const std::filesystem::path& path, IfTaken if_taken) {
  return publish_file(path, if_taken, [&](const std::filesystem::path& draft) {
    Database database(draft, Database::Access::kWrite);
    database.execute(
        fmt::format("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN; PRAGMA application_id = {}; PRAGMA "
                    "user_version = {};",
                    kApplicationId, kFormatVersion));
    database.execute(std::string(embedded::schema().front().content));
    for (const auto part : {write_header, write_gpus, write_launches, write_source_data, write_code})
      part(database, profile);
    database.execute("COMMIT");
  });
}

}  // namespace warpscope::report
