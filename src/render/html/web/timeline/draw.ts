// Paints the timeline. Its cost goes with the pixels, and not with the items.
import { colourOfKind } from "../charts/colours";
import { ItemType } from "../data";
import { holesIn, meanOver, ROW_PIXELS, TRACK_PIXELS, type Items, type Layout, type Row, type Span, type Track } from "./model";

export interface Scene {
  items: Items;
  layout: Layout;
  view: Span;
  /** The items that a link asked for, by row. All others are dimmed. */
  marked: Row[] | null;
  chosen: number | null;
  measured: Span | null;
}

const COLOURS: Record<ItemType, string> = {
  [ItemType.Kernel]: "",
  [ItemType.Call]: "",
  [ItemType.Copy]: "#0e6f7a",
  [ItemType.Range]: "#57617a",
  [ItemType.Wait]: "#7a4fb0",
  [ItemType.HostWork]: "#8a5a00",
  [ItemType.Pause]: "#6b6b6b",
  [ItemType.Gap]: "#b3391c",
};

class Painter {
  private readonly perPixel: number;

  constructor(private readonly pen: CanvasRenderingContext2D, private readonly width: number, private readonly scene: Scene) {
    this.perPixel = (scene.view[1] - scene.view[0]) / width;
  }

  private x(time: number): number {
    return Math.max(-1, Math.min(this.width + 1, (time - this.scene.view[0]) / this.perPixel));
  }

  private timeAt(x: number): number {
    return this.scene.view[0] + x * this.perPixel;
  }

  private colour(name: string): string {
    return getComputedStyle(this.pen.canvas).getPropertyValue(name);
  }

  row({ top, items: row }: Row): void {
    const { pen } = this;
    const { items, view } = this.scene;
    const alpha = pen.globalAlpha;
    for (let at = items.firstFrom(row, view[0]); at < row.length && items.start(row[at]) <= view[1]; ) {
      const item = row[at];
      const left = this.x(items.start(item));
      const pixels = this.x(items.end(item)) - left;
      // Thin gaps are many, and at full strength would make a busy GPU look idle.
      pen.globalAlpha = items.type(item) === ItemType.Gap && pixels < 1 ? alpha * Math.max(0.15, pixels) : alpha;
      pen.fillStyle = COLOURS[items.type(item)] || colourOfKind(items.kind(item));
      pen.fillRect(left, top + 1, Math.max(1, pixels - 0.5), ROW_PIXELS - 3);
      if (pixels > 36) {
        // On a dimmed item, white would be lost.
        pen.fillStyle = alpha < 1 ? this.colour("--ink") : "#fff";
        pen.globalAlpha = 1;
        pen.fillText(items.name(item).slice(0, (pixels - 6) / 6.5), left + 4, top + 15, pixels - 8);
      }
      // Of the items that end within one pixel, only the first is drawn.
      at = items.firstFrom(row, this.timeAt(Math.floor(left + pixels) + 1), at + 1);
    }
    pen.globalAlpha = alpha;
  }

  track(track: Track): void {
    const { pen } = this;
    const [ceiling, floor] = [track.top + 5, track.top + TRACK_PIXELS - 3];
    pen.fillStyle = this.colour("--rule");
    for (const y of [ceiling, floor]) pen.fillRect(0, y, this.width, 1);
    pen.fillStyle = this.colour("--accent");
    for (let x = 0; x < this.width; ++x) {
      const mean = meanOver(track, [this.timeAt(x), this.timeAt(x + 1)]);
      if (mean !== null) pen.fillRect(x, floor, 1, ((ceiling - floor) * Math.min(mean, 100)) / 100);
    }
    const [shade, ink] = [this.colour("--rule"), this.colour("--ink")];
    for (const [start, end] of holesIn(track, this.scene.view)) {
      const pixels = this.x(end) - this.x(start);
      pen.fillStyle = shade;
      pen.fillRect(this.x(start), ceiling, pixels, floor - ceiling);
      pen.fillStyle = ink;
      if (pixels > 50) pen.fillText("no data", this.x(start) + pixels / 2 - 20, floor - 14);
    }
  }

  overlays(): void {
    const { pen } = this;
    const { items, layout, chosen, measured } = this.scene;
    const row = chosen === null ? undefined : layout.rows.find((each) => each.items.includes(chosen));
    if (chosen !== null && row) {
      const left = this.x(items.start(chosen));
      pen.strokeStyle = this.colour("--ink");
      pen.lineWidth = 2;
      pen.strokeRect(left - 1, row.top, this.x(items.end(chosen)) - left + 2, ROW_PIXELS - 1);
    }
    if (!measured) return;
    pen.globalAlpha = 0.2;
    pen.fillStyle = this.colour("--accent");
    pen.fillRect(this.x(measured[0]), 0, this.x(measured[1]) - this.x(measured[0]), layout.height);
  }
}

export function draw(canvas: HTMLCanvasElement, scene: Scene): void {
  const width = canvas.clientWidth;
  canvas.width = width * devicePixelRatio;
  canvas.height = scene.layout.height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen || width === 0) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  const painter = new Painter(pen, width, scene);
  pen.globalAlpha = scene.marked ? 0.25 : 1;
  for (const row of scene.layout.rows) painter.row(row);
  pen.globalAlpha = 1;
  for (const row of scene.marked ?? []) painter.row(row);
  for (const track of scene.layout.tracks) painter.track(track);
  painter.overlays();
}
