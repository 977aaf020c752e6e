#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The columns of each table by name, beside the fields that hold them. The reader and the writer both go through these
// lists, so they cannot disagree, and the order of the columns in a file does not matter.
//
// Each function calls `column(name, field)` once for each column.
namespace warpscope::report {

// The columns of a launch that hold something other than a field of it.
struct LaunchExtras {
  std::optional<std::uint64_t> start_ns;
  std::optional<std::uint64_t> duration_ns;
  std::uint32_t traced_stream = 0;
  std::optional<std::uint32_t> shared_config_bytes;
  std::string nvtx;
  std::string repeats_ns;
  std::string metric_values;
};

void process_columns(auto& column, auto& id, auto& process) {
  column("id", id);
  column("pid", process.pid);
  column("executable", process.executable);
  column("host", process.host);
  column("rank", process.rank);
  column("driver_version", process.driver_version);
  column("cupti_version", process.cupti_version);
}

void gpu_columns(auto& column, auto& id, auto& gpu, auto& attributes, auto& ceilings) {
  column("id", id);
  column("process", gpu.process);
  column("ordinal", gpu.info.ordinal);
  column("name", gpu.info.name);
  column("chip", gpu.info.chip);
  column("uuid", gpu.info.uuid);
  column("attributes", attributes);
  column("ceilings", ceilings);
}

void shape_columns(auto& column, auto& shape) {
  column("grid_x", shape.grid.x);
  column("grid_y", shape.grid.y);
  column("grid_z", shape.grid.z);
  column("block_x", shape.block.x);
  column("block_y", shape.block.y);
  column("block_z", shape.block.z);
  column("cluster_x", shape.cluster.x);
  column("cluster_y", shape.cluster.y);
  column("cluster_z", shape.cluster.z);
  column("registers", shape.registers);
  column("static_shared_bytes", shape.static_shared_bytes);
  column("dynamic_shared_bytes", shape.dynamic_shared_bytes);
  column("local_bytes", shape.local_bytes);
  column("debug_build", shape.debug_build);
}

void launch_columns(auto& column, auto& launch, auto& extras, std::int64_t version) {
  column("id", launch.id);
  column("gpu", launch.gpu);
  column("kernel", launch.kernel);
  column("context", launch.site.context);
  column("stream", launch.site.stream);
  column("origin", launch.site.origin);
  shape_columns(column, launch.shape);
  column("start_ns", extras.start_ns);
  column("duration_ns", extras.duration_ns);
  column("traced_stream", extras.traced_stream);
  column("shared_config_bytes", extras.shared_config_bytes);
  column("passes", launch.passes);
  column("estimated", launch.precision);
  column("not_measured", launch.not_measured.text);
  column("no_source", launch.no_source.text);
  column("no_series", launch.no_series.text);
  column("stands_for", launch.stands_for);
  column("total_ns", launch.total_ns);
  column("nvtx", extras.nvtx);
  column("repeats_ns", extras.repeats_ns);
  column("metric_values", extras.metric_values);
  if (version < 2) return;
  column("not_measured_code", launch.not_measured.code);
  column("no_source_code", launch.no_source.code);
  column("no_series_code", launch.no_series.code);
  column("barriers", launch.shape.barriers);
  column("code_hash", launch.variant.code);
  column("scalars_hash", launch.variant.scalars);
  column("remarks", launch.remarks);
  column("deviation_ns", launch.deviation_ns);
  column("call_site", launch.site.call_site);
  column("called_ns", launch.site.called_ns);
  if (version >= 3) column("stand_in", launch.stand_in);
}

void call_site_columns(auto& column, auto& id, auto& site, auto& frames, auto& operators, auto& shapes,
                       auto& configuration, std::int64_t version) {
  column("id", id);
  column("frames", frames);
  column("operators", operators);
  column("shapes", shapes);
  column("is_backward", site.is_backward);
  column("configuration", configuration);
  if (version >= 3) column("activity", site.activity);
}

void step_columns(auto& column, auto& step, std::int64_t version) {
  column("gpu", step.gpu);
  column("wall_ns", step.wall_ns);
  column("traced_wall_ns", step.traced_wall_ns);
  column("host_start_ns", step.host_start_ns);
  column("steps_timed", step.steps_timed);
  column("timed_host_ns", step.timed_host_ns);
  column("repeats", step.repeats);
  if (version < 3) return;
  column("used_bytes", step.used_bytes);
  column("capacity_bytes", step.capacity_bytes);
  column("steps_watched", step.steps_watched);
  column("watched_ns", step.watched_ns);
  column("mean_busy_ns", step.mean_busy_ns);
}

void host_stall_columns(auto& column, auto& gpu, auto& stall) {
  column("gpu", gpu);
  column("step", stall.step);
  column("call_site", stall.site);
  column("length_ns", stall.length_ns);
}

void earlier_loop_columns(auto& column, auto& gpu, auto& loop) {
  column("gpu", gpu);
  column("first_site", loop.first_site);
  column("last_site", loop.last_site);
  column("time_ns", loop.time_ns);
}

void step_call_columns(auto& column, auto& gpu, auto& call, auto& reads_from) {
  column("gpu", gpu);
  column("kind", call.kind);
  column("call_site", call.site);
  column("host_work", call.host_work);
  column("host_start_ns", call.host_start_ns);
  column("host_end_ns", call.host_end_ns);
  column("start_ns", call.start_ns);
  column("end_ns", call.end_ns);
  column("bytes", call.bytes);
  column("is_pageable", call.is_pageable);
  column("launch", call.launch);
  column("reads_from", reads_from);
}

// `total` is null for a launch that has only instruction counts.
void launch_source_columns(auto& column, auto& launch, auto& module, auto& total, auto& samples) {
  column("launch", launch);
  column("module", module);
  column("samples", total);
  column("dropped", samples.dropped);
  column("period_cycles", samples.period_cycles);
  column("runs", samples.runs);
}

void sample_columns(auto& column, auto& launch, auto& address, auto& stalls) {
  column("launch", launch);
  column("function", address.function);
  column("offset", address.offset);
  column("stalls", stalls);
}

void count_columns(auto& column, auto& launch, auto& address, auto& counts) {
  column("launch", launch);
  column("function", address.function);
  column("offset", address.offset);
  column("executed", counts.executed);
  column("active_threads", counts.active_threads);
  column("enabled_threads", counts.enabled_threads);
  column("global_sectors", counts.global_sectors);
  column("ideal_global_sectors", counts.ideal_global_sectors);
  column("local_sectors", counts.local_sectors);
  column("shared_wavefronts", counts.shared_wavefronts);
  column("ideal_shared_wavefronts", counts.ideal_shared_wavefronts);
}

void instruction_columns(auto& column, auto& module, auto& function, auto& instruction, auto& lines,
                         std::int64_t version) {
  column("module", module);
  column("function", function);
  column("offset", instruction.offset);
  column("sass", instruction.sass);
  column("control", instruction.control);
  column("lines", lines);
  if (version >= 3) column("live_registers", instruction.live_registers);
}

void event_columns(auto& column, auto& gpu, auto& event, std::int64_t version) {
  column("gpu", gpu);
  column("kind", event.kind);
  column("name", event.name);
  column("lane", event.lane);
  column("start_ns", event.start_ns);
  column("end_ns", event.end_ns);
  column("bytes", event.bytes);
  if (version >= 3) column("call_site", event.call_site);
}

// `launch` is null for a track of the GPU.
void series_columns(auto& column, auto& launch, auto& gpu, auto& metric, auto& points) {
  column("launch", launch);
  column("gpu", gpu);
  column("metric", metric);
  column("points", points);
}

}  // namespace warpscope::report
