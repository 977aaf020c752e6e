// The data that the C++ files beside this folder write into the page. Times are nanoseconds, and shares are fractions
// of 1. A number called `kind`, `line` or `process` is a place in that list, and -1 stands for none.

export interface Kind {
  name: string;
  signature: string;
  shape: string;
  work: string;
  line: number;
  share: number;
  ns: number;
  count: number;
  verdict: string;
  rules: string[];
}

export interface Finding {
  rule: string;
  tag: "OPT" | "INF" | "WRN";
  message: string;
  gain: number | null;
  isLocal: boolean;
  places: string[];
  offset: number | null;
}

export type CodeRow = [
  place: string, offset: number | null, text: string, samples: number, blame: number, waits: string,
  executed: number, threads: number, sectors: number, idealSectors: number, localSectors: number,
  wavefronts: number, idealWavefronts: number,
];

export interface Code {
  caveats: string[];
  lines: CodeRow[];
  instructions: CodeRow[];
}

export interface Roofline {
  name: string;
  rate: number;
  peak: number;
  calibrated: number;
  levels: { name: string; intensity: number; bandwidth: number; calibrated: number }[];
}

export interface OccupancyCurve {
  resource: string;
  current: number;
  points: [used: number, percent: number][];
}

export type Shares = [name: string, share: number][];

export interface Detail {
  launch: number;
  missing: string;
  floor: string[];
  remarks: string[];
  findings: Finding[];
  rooflines: Roofline[];
  units: Shares;
  sampledStalls: Shares;
  countedStalls: Shares;
  occupancy: OccupancyCurve[];
  tables: { title: string; rows: string[][] }[];
  memory: Record<string, string> | null;
  code: Code;
}

export interface Line {
  place: string;
  path: string;
  number: number;
  text: [number: number, words: string][];
  kinds: [kind: number, ns: number, launches: number][];
}

export interface FlameNode {
  line?: number;
  kind?: number;
  ns: number;
  children?: FlameNode[];
}

export interface Change {
  rule: string;
  place: string;
  line: number;
  kind: number;
  placeInKernel: string;
  saving: string;
  share: number;
  message: string;
}

export interface Step {
  overview: string[];
  outlook: string[];
  notes: string[];
  ns: number;
  parts: [name: string, ns: number][];
  idle: { cause: string; line: number; ns: number; gaps: string; isRare: boolean }[];
  changes: Change[];
}

export interface SharedRoofline {
  bandwidth: number;
  peaks: Record<string, number>;
  points: [kind: number, arithmetic: string, flopRate: number, byteRate: number][];
}

export enum ItemType { Kernel, Copy, Range, Call, Wait, HostWork, Pause, Gap }

/** The rounds of one GPU's loop in a survey. */
export interface SurveySteps {
  process: number;
  summary: string;
  rounds: [number: number, start: number, ns: number][];
  slowest: [number: number, difference: string][];
}

export interface Timeline {
  lanes: { process: number; name: string }[];
  /** Six numbers for each, in order of start: its lane, start, length, type, kind or name, and site. */
  items: number[];
  names: string[];
  /** The lines of each site, the innermost first. */
  sites: number[][];
  /** By site, for the gaps that have no line of the user's: the innermost frames. */
  frames: Record<number, string[] | undefined>;
  /** Pairs of a time and a percentage that holds from then on. Null begins a stretch with no data. */
  tracks: { process: number; name: string; points: (number | null)[] }[];
  facts: [process: number, text: string][];
  steps: SurveySteps[];
  longestGaps: { process: number; start: number; ns: number; cause: string; line: number; after: string; before: string }[];
  notes: string[];
}

export interface Ranks {
  stragglers: [process: number, evidence: string][];
  compute: number[];
  kernels: {
    name: string; kind: number; isCollective: boolean; ranks: number;
    least: number; median: number; most: number; straggler: number; times: number[];
  }[];
}

export interface DiffRow {
  label: string;
  name: string;
  shape: string;
  difference: number;
  isReal: boolean;
  cells: [launches: string, before: string, after: string, result: string];
  /** Of a kind that was added or removed. */
  details: string[];
  match: {
    by: string; oldShape: string; before: string; after: string; gone: string[]; added: string[];
    metrics: string[][]; lines: string[][]; deservesDetails: boolean;
  } | null;
}

export interface Diff {
  answer: string[];
  rows: DiffRow[];
  matchesNothing: boolean;
}

export interface Trials {
  answer: string[];
  code: string;
  tables: { heads: string[]; rows: string[][] }[];
  notes: string[];
}

export interface MemoryUse {
  overview: string[];
  notes: string[];
  usedBytes: number;
  momentNs: number;
  parts: [name: string, bytes: number][];
  lines: [place: string, role: string, bytes: number, blocks: number][];
  /** Each path has the lines from the outermost in, and last the role. */
  stacks: { path: string[]; bytes: number }[];
  changes: { heading: string; message: string }[];
  samples: [ns: number, liveBytes: number, usedBytes: number][];
}

export interface Report {
  title: string;
  subtitle: string;
  notes: string[];
  processes: string[];
  kinds: Kind[];
  lines: Line[];
  roofline?: SharedRoofline | null;
  flame?: FlameNode | null;
  step?: Step | null;
  trials?: Trials | null;
  memory?: MemoryUse | null;
  timeline?: Timeline | null;
  ranks?: Ranks | null;
  diff?: Diff;
}

function embedded(id: string): unknown {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

export const report = embedded("data") as Report;

/** The processes by name, with rank 2 before rank 10, whatever the order that they were merged in. */
export const processesInOrder = [...report.processes.keys()]
  .sort((one, other) => report.processes[one].localeCompare(report.processes[other], "en", { numeric: true }));


/** Null for a kind whose details did not fit in the file. */
export function detailOf(kind: number): Detail | null {
  return embedded(`detail-${kind}`) as Detail | null;
}
