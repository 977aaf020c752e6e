// The pages that the tests open. Each is written by the product from a recorded report, at its first use.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const program = process.env.WARPSCOPE ?? "build/release/bin/warpscope";
const folder = mkdtempSync(join(tmpdir(), "warpscope-browser-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const HOSTILE = `</script><img src=x onerror="alert('x')"><!-- /* SCRIPT */`;
const quoted = `'${HOSTILE.replaceAll("'", "''")}'`;

export const fixture = (name) => `tests/fixtures/${name}.wsrep`;
export const warpscope = (...words) => execFileSync(program, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });

let copies = 0;
function edited(name, statements) {
  const report = join(folder, `${copies++}.wsrep`);
  copyFileSync(fixture(name), report);
  execFileSync("sqlite3", [report, statements]);
  return report;
}

// One recording as each of 16 ranks, in the order of a shell's *. Rank 5 takes 30% longer.
function sixteenRanks() {
  const reports = [...Array(16).keys()].sort().map((rank) => edited("zoo-survey",
    `UPDATE processes SET rank = ${rank}, pid = ${100 + rank}; UPDATE gpus SET uuid = 'GPU-${rank}';
     UPDATE launches SET duration_ns = duration_ns * 13 / 10 WHERE ${rank} = 5`));
  const merged = join(folder, "ranks.wsrep");
  warpscope("merge", "-f", "-o", merged, ...reports);
  return merged;
}

// Every launch of a recording, 80 times over, each time with another grid.
const MANY_KINDS = ["launches", "launch_sources", "samples", "counts"].map((table) => {
  const id = table === "launches" ? "id" : "launch";
  const grid = table === "launches" ? ", grid_z = grid_z + 1" : "";
  return `CREATE TEMP TABLE more AS SELECT * FROM ${table};
    ${`UPDATE more SET ${id} = ${id} + 12${grid}; INSERT INTO ${table} SELECT * FROM more;`.repeat(79)} DROP TABLE more;`;
}).join("");

const FIRST_NS = "(SELECT min(start_ns) FROM launches)";

const measured = (ns) => ({ step_ns: ns, low_ns: 0.97 * ns, high_ns: 1.03 * ns, startup_ns: 9e9, memory_bytes: 2e9, runs: 2 });
const trial = (name, outcome, ns, altersNumerics) => ({
  name, summary: name, on_top_of: [], alters_numerics: altersNumerics, outcome, reason: "", step: measured(ns),
  speedup: 4e6 / ns, is_real: true, drift: 0.001, code: "",
});
const TRIALS = JSON.stringify({
  unit: "optimizer", compares_commands: false, baseline: measured(4e6), baseline_drift: 0, drift_limit: 0.05, best: measured(2e6),
  trials: [trial("tf32", 1, 2e6, true), trial("gc-freeze", 4, 5e6, false)], best_code: `# Before the statement at ${HOSTILE}:9:\npass\n`,
});

const commands = {
  step: () => ["-i", fixture("gpt2/advise")],
  ownStep: () => ["-i", fixture("steps/item-in-loop")],
  loader: () => ["-i", fixture("steps/slow-loader")],
  copy: () => ["-i", fixture("steps/pageable-batch")],
  loaderInLibrary: () => ["-i", edited("steps/slow-loader",
    "UPDATE call_sites SET frames = replace(frames, 'model_faults.py', 'site-packages/torch/model_faults.py')")],
  trials: () => ["-i", edited("steps/single-precision", `INSERT INTO settings VALUES ('trials', '${TRIALS.replaceAll("'", "''")}')`)],
  memory: () => ["-i", fixture("memory")],
  survey: () => ["-i", fixture("gpt2/survey")],
  // All work from the middle of the twelfth step on comes 300 ms later.
  slowStep: () => ["-i", edited("gpt2/survey", `
    CREATE TEMP TABLE pause AS SELECT called_ns AS at FROM launches WHERE id = 12700;
    UPDATE events SET start_ns = start_ns + 300000000, end_ns = end_ns + 300000000 WHERE start_ns >= (SELECT at FROM pause);
    UPDATE launches SET start_ns = start_ns + 300000000, called_ns = called_ns + 300000000 WHERE id >= 12700`)],
  zoo: () => ["-i", fixture("zoo-full")],
  basic: () => ["-i", fixture("zoo-basic")],
  ranks: () => ["-i", sixteenRanks()],
  noLines: () => ["-i", edited("zoo-full", "UPDATE instructions SET lines = '[]'"), "-k", "transposeNaive"],
  manyKinds: () => ["-i", edited("zoo-full", MANY_KINDS)],
  // Three ranges inside each other. DRAM is at 80%, then not sampled, and then goes between 0 and 100% every 100 ns.
  planted: () => ["-i", edited("zoo-survey", `
    INSERT INTO events SELECT 0, 5, column1, 0, ${FIRST_NS} + column2, ${FIRST_NS} + column3, 0
      FROM (VALUES ('epoch', 0, 6000000), ('batch', 1000000, 5000000), ('layer', 2000000, 4000000));
    DELETE FROM series WHERE metric NOT LIKE '%dram%';
    UPDATE series SET points = (SELECT json_group_array(json_array(${FIRST_NS} + at, share)) FROM (
      SELECT 0 AS at, 80 AS share UNION ALL SELECT 2000000, NULL UNION ALL
      SELECT 4000000 + 100 * value, value % 2 * 100 FROM generate_series(0, 90000)))`)],
  hostile: () => ["-i", edited("zoo-full", `UPDATE kernels SET mangled = ${quoted} WHERE name = 'localArray';
    UPDATE sources SET text = replace(text, 'float bins[64]', ${quoted})`)],
  diff: () => ["diff", fixture("zoo-full"), "--pair", "transposeTiled<0>=transposeTiled<1>"],
  stepDiff: () => ["diff", fixture("steps/odd-vocabulary"), fixture("steps/odd-vocabulary-fixed")],
  untimedDiff: () => {
    const report = edited("zoo-basic", "UPDATE launches SET duration_ns = NULL, repeats_ns = '[]', metric_values = '[]'");
    return ["diff", report, report];
  },
};

export function fileOf(name) {
  const file = join(folder, `${name}.html`);
  if (!existsSync(file)) warpscope(...commands[name](), "--html", file);
  return file;
}

/** What the terminal shows of the same report. */
export function textOf(name, ...flags) {
  return warpscope(...commands[name](), ...flags);
}
