// The timeline's items, laid out in rows. An item is known by its number.
import { ItemType, report, type Timeline } from "../data";

const FIELDS = 6;
const DEEPEST_LANE = 16;
export const ROW_PIXELS = 22;
export const TRACK_PIXELS = 44;

export type Span = [start: number, end: number];

/** Items that do not overlap, in order. A lane has as many rows as its items nest. */
export interface Row {
  top: number;
  items: number[];
}

export interface Track {
  top: number;
  name: string;
  times: number[];
  values: (number | null)[];
}

export interface Layout {
  height: number;
  labels: { top: number; text: string; process?: number; isTrack?: boolean }[];
  rows: Row[];
  tracks: Track[];
}

/** The first place in a sorted list at which `isPast` holds. */
export function firstWhere(length: number, isPast: (at: number) => boolean, from = 0): number {
  let [low, high] = [from, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Items {
  readonly whole: Span = [0, 1];
  private readonly rowsOfLane: number[][][];

  constructor(readonly timeline: Timeline) {
    this.rowsOfLane = timeline.lanes.map(() => []);
    for (let item = 0; item < this.count; ++item) {
      const rows = this.rowsOfLane[this.lane(item)];
      const free = rows.find((row) => this.end(row[row.length - 1]) <= this.start(item)) ?? rows[DEEPEST_LANE - 1];
      if (free) free.push(item);
      else rows.push([item]);
      this.whole[1] = Math.max(this.whole[1], this.end(item));
    }
  }

  get count() { return this.timeline.items.length / FIELDS; }
  lane(item: number) { return this.timeline.items[FIELDS * item]; }
  start(item: number) { return this.timeline.items[FIELDS * item + 1]; }
  length(item: number) { return this.timeline.items[FIELDS * item + 2]; }
  end(item: number) { return this.start(item) + this.length(item); }
  type(item: number): ItemType { return this.timeline.items[FIELDS * item + 3]; }
  process(item: number) { return this.timeline.lanes[this.lane(item)].process; }
  /** The user's lines that it comes through, the innermost first. */
  lines(item: number) { return this.timeline.sites[this.timeline.items[FIELDS * item + 5]]; }

  /** What is known of the code that a gap with no such line comes from. */
  frames(item: number) { return this.timeline.frames[this.timeline.items[FIELDS * item + 5]] ?? []; }

  /** Of a kernel, or of the call that launched one. Otherwise -1. */
  kind(item: number): number {
    return this.type(item) === ItemType.Kernel || this.type(item) === ItemType.Call ? this.timeline.items[FIELDS * item + 4] : -1;
  }

  name(item: number): string {
    const kind = this.kind(item);
    return kind >= 0 ? report.kinds[kind].name : this.timeline.names[this.timeline.items[FIELDS * item + 4]];
  }

  where(holds: (item: number) => boolean): number[] {
    return [...Array(this.count).keys()].filter(holds);
  }

  /** The place in a row of the first item that ends at this time or later. */
  firstFrom(row: number[], time: number, from = 0): number {
    return firstWhere(row.length, (at) => this.end(row[at]) >= time, from);
  }

  nearest(row: number[], time: number): number {
    const at = Math.min(this.firstFrom(row, time), row.length - 1);
    return at > 0 && time - this.end(row[at - 1]) < this.start(row[at]) - time ? row[at - 1] : row[at];
  }

  layOut(processes: number[]): Layout {
    const layout: Layout = { height: 0, labels: [], rows: [], tracks: [] };
    const take = (pixels: number) => (layout.height += pixels) - pixels;
    for (const process of processes) {
      if (report.processes.length > 1) layout.labels.push({ top: take(ROW_PIXELS + 6) + 6, text: report.processes[process], process });
      this.timeline.lanes.forEach((lane, number) => {
        if (lane.process !== process) return;
        layout.labels.push({ top: layout.height, text: lane.name });
        for (const items of this.rowsOfLane[number]) layout.rows.push({ top: take(ROW_PIXELS), items });
      });
      for (const { name, points } of this.timeline.tracks.filter((track) => track.process === process)) {
        layout.labels.push({ top: layout.height, text: name, isTrack: true });
        const times = points.filter((_, at) => at % 2 === 0) as number[];
        layout.tracks.push({ top: take(TRACK_PIXELS), name, times, values: points.filter((_, at) => at % 2 === 1) });
      }
    }
    return layout;
  }
}

let laidOut: Items | undefined;

/** Made at the first use, and then kept. */
export function itemsOf(timeline: Timeline): Items {
  return (laidOut ??= new Items(timeline));
}

/** The mean over a span, by time. Null if most of it has no data. */
export function meanOver({ times, values }: Track, [start, end]: Span): number | null {
  let [sum, known] = [0, 0];
  for (let at = Math.max(0, firstWhere(times.length, (each) => times[each] > start) - 1); at + 1 < times.length && times[at] < end; ++at) {
    const value = values[at];
    const length = Math.min(times[at + 1], end) - Math.max(times[at], start);
    if (value === null || length <= 0) continue;
    sum += value * length;
    known += length;
  }
  return 2 * known >= end - start ? sum / known : null;
}

/** The stretches of a span in which a track has no data. */
export function holesIn(track: Track, [start, end]: Span): Span[] {
  const { times, values } = track;
  const holes: Span[] = [[start, times[0] ?? end]];
  values.forEach((value, at) => {
    if (value !== null && at + 1 < times.length) return;
    const last = holes[holes.length - 1];
    const hole: Span = [times[at], times[at + 1] ?? end];
    if (last[1] === hole[0]) last[1] = hole[1];
    else holes.push(hole);
  });
  return holes.map(([from, to]): Span => [Math.max(from, start), Math.min(to, end)]).filter(([from, to]) => from < to);
}
