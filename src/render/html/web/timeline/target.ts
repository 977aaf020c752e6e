// What a link to the timeline asks to be shown.
import { ItemType, report } from "../data";
import type { Route } from "../route";
import type { Items, Span } from "./model";

export interface Target {
  /** The items to mark, in order. Null if the link names none. */
  matches: number[] | null;
  /** Those of them that are counted and stepped through. A kernel stands for the call that launched it. */
  stops?: number[];
  chosen: number | null;
  view: Span;
  /** The only process to show, or -1 for all. */
  process: number;
}

/** A span with room on both sides. */
export function around([start, end]: Span, times: number): Span {
  const SHORTEST_NS = 10_000;
  const room = (Math.max(end - start, SHORTEST_NS) * (times - 1)) / 2;
  return [start - room, end + room];
}

function longest(items: Items, among: number[]): number | null {
  return among.reduce<number | null>((most, item) => (most === null || items.length(item) > items.length(most) ? item : most), null);
}

/** Whether an item is one of the gaps that a row of the step's idle time adds up. */
export function isGapOf(items: Items, item: number, row: number): boolean {
  const idle = report.step?.idle.at(row);
  return items.type(item) === ItemType.Gap && items.name(item) === idle?.cause && (items.lines(item).at(0) ?? -1) === idle.line;
}

function ofGap(items: Items, number: number): Target | undefined {
  const gap = items.timeline.longestGaps.at(number);
  if (!gap) return undefined;
  const there = items.where((item) => items.type(item) === ItemType.Gap && items.process(item) === gap.process && items.start(item) === gap.start);
  const chosen = longest(items, there);
  const span: Span = chosen === null ? [gap.start, gap.start + gap.ns] : [items.start(chosen), items.end(chosen)];
  return { matches: null, chosen, view: around(span, 3), process: report.processes.length > 1 ? gap.process : -1 };
}

/** What the address names, with the zoom and the choice that its settings give. */
export function targetOf(items: Items, route: Route): Target {
  const target = linkedTarget(items, route);
  const [from, to, item] = ["from", "to", "item"].map((name) => Number(route.settings[name]));
  if (from < to) target.view = [from, to];
  if (Number.isInteger(item) && item < items.count) target.chosen = item < 0 ? null : item;
  return target;
}

function linkedTarget(items: Items, { part, value }: Route): Target {
  const number = Number(value);
  const all: Target = { matches: null, chosen: null, view: items.whole, process: -1 };
  if (part === "rank") return { ...all, process: number < report.processes.length ? number : -1 };
  if (part === "gap") return ofGap(items, number) ?? all;
  const tests: Record<string, ((item: number) => boolean) | undefined> = {
    kernel: (item) => items.kind(item) === number,
    line: (item) => items.lines(item).includes(number),
    idle: (item) => isGapOf(items, item, number),
  };
  const test = tests[part];
  if (!test) return all;
  const matches = items.where(test);
  const kernels = matches.filter((item) => items.type(item) === ItemType.Kernel);
  const stops = kernels.length > 0 ? matches.filter((item) => items.type(item) !== ItemType.Call) : matches;
  const chosen = longest(items, kernels.length > 0 ? kernels : matches);
  const view = part === "idle" && chosen !== null ? around([items.start(chosen), items.end(chosen)], 3) : items.whole;
  return { ...all, matches, stops, chosen, view };
}
