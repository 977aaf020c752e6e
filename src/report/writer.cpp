#include <fmt/format.h>
#include <zstd.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "embedded/schema.h"
#include "report/checksum.h"
#include "report/columns.h"
#include "report/database.h"
#include "report/json_forms.h"  // Found by nlohmann::json.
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

void write_series(RowWriter& insert, std::optional<std::uint64_t> launch, std::uint32_t gpu, const TimeSeries& series) {
  for (const auto& [metric, points] : series) {
    json list = json::array();
    for (const TimedValue& point : points) {
      list.push_back({point.time_ns, std::isfinite(point.value) ? json(point.value) : json()});
    }
    const std::string text = text_of(list);
    series_columns(insert, launch, gpu, metric, text);
    insert.add_row();
  }
}

void write_settings(Database& database, const Profile& profile) {
  const Settings& settings = profile.settings;
  json entries = {{"tool_version", settings.tool_version},
                  {"mode", name_of(settings.mode)},
                  {"command", settings.command},
                  {"selecting_flags", settings.selecting_flags},
                  {"filters_by_name", settings.filters_by_name},
                  {"evict_cache", settings.evict_cache},
                  {"sections", settings.sections},
                  {"own_sections", settings.own_sections},
                  {"typed_metrics", settings.typed_metrics},
                  {"unlisted_ns", settings.unlisted_ns},
                  {"expansions", profile.expansions},
                  {"lost", profile.lost}};
  if (profile.trials) entries["trials"] = *profile.trials;
  RowWriter rows = database.insert_into("settings");
  for (const auto& [key, value] : entries.items()) {
    rows("key", key);
    rows("value", text_of(value));
    rows.add_row();
  }
}

void write_lists(Database& database, const Profile& profile) {
  RowWriter rows = database.insert_into("processes");
  for (std::size_t id = 0; id < profile.processes.size(); ++id) {
    process_columns(rows, id, profile.processes[id]);
    rows.add_row();
  }
  rows = database.insert_into("kernels");
  for (std::size_t id = 0; const KernelNames& each : profile.kernels()) {
    rows("id", id++);
    rows("mangled", each.mangled);
    rows("name", each.templated);
    rows("demangled", each.demangled);
    rows("binary", each.binary);
    rows.add_row();
  }
  rows = database.insert_into("metrics");
  for (std::size_t id = 0; const MetricInfo& each : profile.metrics()) {
    rows("id", id++);
    rows("name", each.name);
    rows("unit", each.unit);
    rows.add_row();
  }
  rows = database.insert_into("notices");
  for (const record::Notice& each : profile.notices) {
    rows("is_failure", each.is_failure);
    rows("text", each.text);
    rows.add_row();
  }
}

void write_gpus(Database& database, const Profile& profile) {
  RowWriter gpus = database.insert_into("gpus");
  RowWriter events = database.insert_into("events");
  RowWriter series = database.insert_into("series");
  for (std::uint32_t id = 0; id < profile.gpus.size(); ++id) {
    const Gpu& gpu = profile.gpus[id];
    const std::string attributes = text_of(gpu.info.attributes);
    const std::string ceilings = text_of(gpu.ceilings);
    gpu_columns(gpus, id, gpu, attributes, ceilings);
    gpus("usage", text_of(gpu.usage ? json(*gpu.usage) : json()));
    gpus("memory", text_of(gpu.memory ? json(*gpu.memory) : json()));
    gpus.add_row();
    for (const TimelineEvent& event : gpu.events) {
      event_columns(events, id, event, kFormatVersion);
      events.add_row();
    }
    write_series(series, std::nullopt, id, gpu.tracks);
  }
}

void write_launches(Database& database, const Profile& profile) {
  RowWriter launches = database.insert_into("launches");
  RowWriter series = database.insert_into("series");
  for (const Launch& launch : profile.launches) {
    json nvtx = json::array();
    for (const NvtxRange& range : launch.site.nvtx) {
      nvtx.push_back({{"domain", range.domain}, {"name", range.name}, {"pushed", range.pushed}});
    }
    const Timing timing = launch.timing.value_or(Timing{});
    const LaunchExtras extras{.start_ns = launch.timing ? std::optional(timing.start_ns) : std::nullopt,
                              .duration_ns = launch.duration_ns(),
                              .traced_stream = timing.stream,
                              .shared_config_bytes = timing.shared_config_bytes,
                              .nvtx = text_of(nvtx),
                              .repeats_ns = text_of(launch.repeats_ns),
                              .metric_values = text_of_values(launch.values)};
    launch_columns(launches, launch, extras, kFormatVersion);
    launches.add_row();
    write_series(series, launch.id, launch.gpu, launch.series);
  }
}

void write_call_sites(Database& database, const Profile& profile) {
  RowWriter rows = database.insert_into("call_sites");
  for (std::size_t id = 1; id < profile.call_sites.size(); ++id) {
    const CallSite& site = profile.call_sites[id];
    const std::string frames = text_of(site.frames);
    const std::string operators = text_of(site.operators);
    const std::string shapes = text_of(site.shapes);
    const std::string configuration = text_of(site.configuration);
    call_site_columns(rows, id, site, frames, operators, shapes, configuration, kFormatVersion);
    rows.add_row();
  }
}

void write_steps(Database& database, const Profile& profile) {
  RowWriter steps = database.insert_into("steps");
  RowWriter calls = database.insert_into("step_calls");
  RowWriter stalls = database.insert_into("host_stalls");
  RowWriter loops = database.insert_into("earlier_loops");
  for (const Step& step : profile.steps) {
    step_columns(steps, step, kFormatVersion);
    steps.add_row();
    for (const StepCall& call : step.calls) {
      const std::string reads_from = text_of(call.reads_from);
      step_call_columns(calls, step.gpu, call, reads_from);
      calls.add_row();
    }
    for (const HostStall& stall : step.stalls) {
      host_stall_columns(stalls, step.gpu, stall);
      stalls.add_row();
    }
    for (const EarlierLoop& loop : step.earlier_loops) {
      earlier_loop_columns(loops, step.gpu, loop);
      loops.add_row();
    }
  }
}

void write_source_data(Database& database, const Profile& profile) {
  RowWriter heads = database.insert_into("launch_sources");
  RowWriter samples = database.insert_into("samples");
  RowWriter counts = database.insert_into("counts");
  const PcSamples none;
  for (const Launch& launch : profile.launches) {
    if (!launch.source) continue;
    const SourceData& source = *launch.source;
    const PcSamples& taken = source.samples ? *source.samples : none;
    const auto total = source.samples ? std::optional(taken.total) : std::nullopt;
    launch_source_columns(heads, launch.id, source.module, total, taken);
    heads.add_row();
    for (const auto& [at, stalls] : taken.stalls) {
      const std::string text = text_of(stalls);
      sample_columns(samples, launch.id, at, text);
      samples.add_row();
    }
    for (const auto& [at, each] : source.counts) {
      count_columns(counts, launch.id, at, each);
      counts.add_row();
    }
  }
}

void write_code(Database& database, const Profile& profile) {
  RowWriter modules = database.insert_into("modules");
  RowWriter instructions = database.insert_into("instructions");
  for (const auto& [id, module] : profile.modules) {
    modules("id", id);
    modules("cubin_zstd", packed(module.image));
    modules.add_row();
    for (const auto& [function, code] : module.functions) {
      for (const Instruction& instruction : code) {
        json lines = json::array();
        for (const SourceLine& each : instruction.lines) lines.push_back(json::array({each.file, each.line}));
        const std::string text = text_of(lines);
        instruction_columns(instructions, id, function, instruction, text, kFormatVersion);
        instructions.add_row();
      }
    }
  }
  RowWriter sources = database.insert_into("sources");
  for (const auto& [path, text] : profile.sources) {
    sources("path", path);
    sources("text", text);
    sources.add_row();
  }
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
    for (const auto part : {write_settings, write_lists, write_gpus, write_launches, write_call_sites, write_steps,
                            write_source_data, write_code})
      part(database, profile);
    database.execute(fmt::format("INSERT INTO settings VALUES ('{}', '\"{}\"')", kChecksumKey, checksum_of(database)));
    database.execute("COMMIT");
  });
}

}  // namespace warpscope::report
