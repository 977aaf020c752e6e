// The data that ../html.cpp writes into the page.
interface Finding {
  rule: string;
  type: string;
  message: string;
  file: string | null;
  line: number | null;
  estimated_speedup_pct: number | null;
  local: boolean;
}

interface Roofline {
  name: string;
  flops_per_second: number;
  peak: number;
  calibrated_peak: number | null;
  levels: { name: string; intensity: number; peak_bytes_per_second: number; calibrated_bytes_per_second: number | null }[];
}

interface Curve {
  resource: string;
  current: number;
  points: [number, number][];
}

type CodeRow = [place: string, text: string, share: number, blamed: number, stalls: string];

interface Source {
  caveats: string[];
  lines: CodeRow[];
  instructions: CodeRow[];
}

interface Detail {
  signature: string;
  launch: number;
  missing: string;
  remarks: string[];
  findings: Finding[];
  rooflines: Roofline[];
  units: [string, number][];
  stalls: [string, number][];
  occupancy: Curve[];
  tables: { title: string; rows: string[][] }[];
  memory: Record<string, string> | null;
  source: Source | null;
}

interface Kernel {
  name: string;
  shape: string;
  share: number;
  total_ns: number;
  count: number;
  busiest: number | null;
  verdict: string;
  finding: string;
  detail: Detail | null;
}

interface Timeline {
  lanes: string[];
  items: [lane: number, start_ns: number, length_ns: number, kernelOrLabel: number | string][];
  tracks: { name: string; points: [number, number | null][] }[];
  facts: string[];
  left_out: number;
}

interface Ranks {
  kernels: { kernel: string; collective: boolean; ranks: number; least_ns: number; median_ns: number; most_ns: number; straggler: { label: string } }[];
  conclusion: string;
}

interface DiffSide {
  kernel: string;
  shape: string;
  launches: number;
  time_ns: number | null;
  verdict: string;
}

interface UnmatchedKind {
  kernel: string;
  shape: string;
  launches: number;
  total_ns: number;
}

interface Diff {
  kernels: {
    old: DiffSide;
    new: DiffSide;
    matched_by: string;
    change: number | null;
    real: boolean;
    result: string;
    has_details: boolean;
    metrics: { name: string; unit: string; old: number; new: number }[];
    findings_gone: string[];
    findings_new: string[];
  }[];
  answer: string[];
  removed: UnmatchedKind[];
  added: UnmatchedKind[];
}

interface Step {
  overview: string[];
  changes: [rule: string, place: string, saving: string, message: string][];
}

interface PageData {
  step?: Step;
  title: string;
  subtitle: string;
  notes: string[];
  kernels: Kernel[];
  timeline: Timeline | null;
  ranks: Ranks | null;
  diff: Diff | null;
}

type Content = Node | string | null | false;
