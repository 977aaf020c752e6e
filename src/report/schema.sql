-- Format version 3. docs/reports.md explains it. Lists and maps are JSON text.
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE processes (
  id INTEGER PRIMARY KEY, pid INTEGER, executable TEXT, host TEXT, rank INTEGER,
  driver_version INTEGER, cupti_version INTEGER);
CREATE TABLE gpus (
  id INTEGER PRIMARY KEY, process INTEGER REFERENCES processes, ordinal INTEGER, name TEXT, chip TEXT, uuid TEXT,
  attributes TEXT, ceilings TEXT, usage TEXT, memory TEXT);
CREATE TABLE kernels (id INTEGER PRIMARY KEY, mangled TEXT, name TEXT, demangled TEXT, binary TEXT);
CREATE TABLE metrics (id INTEGER PRIMARY KEY, name TEXT, unit TEXT);
CREATE TABLE launches (
  id INTEGER PRIMARY KEY, gpu INTEGER REFERENCES gpus, kernel INTEGER REFERENCES kernels,
  context INTEGER, stream INTEGER, origin INTEGER,
  grid_x INTEGER, grid_y INTEGER, grid_z INTEGER, block_x INTEGER, block_y INTEGER, block_z INTEGER,
  cluster_x INTEGER, cluster_y INTEGER, cluster_z INTEGER,
  registers INTEGER, static_shared_bytes INTEGER, dynamic_shared_bytes INTEGER, local_bytes INTEGER, debug_build INTEGER,
  start_ns INTEGER, duration_ns INTEGER, traced_stream INTEGER, shared_config_bytes INTEGER,
  passes INTEGER, estimated INTEGER, not_measured TEXT, no_source TEXT, no_series TEXT,
  stands_for INTEGER, total_ns INTEGER, nvtx TEXT, repeats_ns TEXT, metric_values TEXT,
  not_measured_code INTEGER, no_source_code INTEGER, no_series_code INTEGER,
  barriers INTEGER, code_hash INTEGER, scalars_hash INTEGER, remarks INTEGER, deviation_ns INTEGER,
  call_site INTEGER, called_ns INTEGER, stand_in INTEGER);
CREATE TABLE call_sites (
  id INTEGER PRIMARY KEY, frames TEXT, operators TEXT, shapes TEXT, is_backward INTEGER, configuration TEXT,
  activity INTEGER);
CREATE TABLE steps (
  gpu INTEGER PRIMARY KEY REFERENCES gpus, wall_ns INTEGER, traced_wall_ns INTEGER, host_start_ns INTEGER,
  steps_timed INTEGER, timed_host_ns INTEGER, repeats INTEGER, used_bytes INTEGER, capacity_bytes INTEGER,
  steps_watched INTEGER, watched_ns INTEGER, mean_busy_ns INTEGER);
CREATE TABLE step_calls (
  gpu INTEGER REFERENCES steps, kind INTEGER, call_site INTEGER, host_work INTEGER, host_start_ns INTEGER,
  host_end_ns INTEGER, start_ns INTEGER, end_ns INTEGER, bytes INTEGER, is_pageable INTEGER, launch INTEGER, reads_from TEXT);
CREATE TABLE host_stalls (gpu INTEGER REFERENCES steps, step INTEGER, call_site INTEGER, length_ns INTEGER);
CREATE TABLE earlier_loops (gpu INTEGER REFERENCES steps, first_site INTEGER, last_site INTEGER, time_ns INTEGER);
CREATE TABLE modules (id INTEGER PRIMARY KEY, cubin_zstd BLOB);
CREATE TABLE instructions (
  module INTEGER REFERENCES modules, function TEXT, offset INTEGER, sass TEXT, control INTEGER, lines TEXT,
  live_registers INTEGER);
CREATE TABLE launch_sources (
  launch INTEGER PRIMARY KEY REFERENCES launches, module INTEGER REFERENCES modules,
  samples INTEGER, dropped INTEGER, period_cycles INTEGER, runs INTEGER);
CREATE TABLE samples (launch INTEGER REFERENCES launches, function TEXT, offset INTEGER, stalls TEXT);
CREATE TABLE counts (
  launch INTEGER REFERENCES launches, function TEXT, offset INTEGER,
  executed INTEGER, active_threads INTEGER, enabled_threads INTEGER,
  global_sectors INTEGER, ideal_global_sectors INTEGER, local_sectors INTEGER,
  shared_wavefronts INTEGER, ideal_shared_wavefronts INTEGER);
CREATE TABLE series (launch INTEGER REFERENCES launches, gpu INTEGER REFERENCES gpus, metric TEXT, points TEXT);
CREATE TABLE events (
  gpu INTEGER REFERENCES gpus, kind INTEGER, name TEXT, lane INTEGER, start_ns INTEGER, end_ns INTEGER, bytes INTEGER,
  call_site INTEGER);
CREATE TABLE sources (path TEXT PRIMARY KEY, text TEXT);
CREATE TABLE notices (is_failure INTEGER, text TEXT);

CREATE VIEW launch_metrics AS
  SELECT launches.id AS launch, metrics.name AS metric, metrics.unit AS unit, each.value AS value
  FROM launches, json_each(launches.metric_values) AS each JOIN metrics ON metrics.id = each.key
  WHERE each.value IS NOT NULL;
