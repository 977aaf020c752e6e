// The canvas, and what the mouse and the keyboard do on it.
import { useLayoutEffect, useRef } from "preact/hooks";

import { instant, time } from "../format";
import { RankLink } from "../parts";
import { go, links } from "../route";
import { draw, type Scene } from "./draw";
import { meanOver, ROW_PIXELS, TRACK_PIXELS, type Span } from "./model";

export interface Controls {
  setView: (view: Span) => void;
  zoom: (factor: number, anchor?: number) => void;
  /** With `reveals`, the view moves to the item if it must. */
  choose: (item: number | null, reveals: boolean) => void;
  fitChosen: () => void;
  setMeasured: (span: Span | null) => void;
  setPointed: (words: string) => void;
}

interface Drag {
  x: number;
  view: Span;
  measures: boolean;
  hasMoved: boolean;
}

/** The item that an arrow key leads to. */
function neighbour({ items, layout: { rows }, view, chosen }: Scene, key: string): number | undefined {
  const at = chosen === null ? -1 : rows.findIndex((row) => row.items.includes(chosen));
  if (chosen === null || at < 0) return rows.length > 0 ? items.nearest(rows[0].items, view[0]) : undefined;
  const row = rows[at].items;
  if (key === "ArrowLeft" || key === "ArrowRight") return row[row.indexOf(chosen) + (key === "ArrowLeft" ? -1 : 1)];
  const other = rows[at + (key === "ArrowUp" ? -1 : 1)] as typeof rows[number] | undefined;
  return other && items.nearest(other.items, items.start(chosen));
}

function followKey(event: KeyboardEvent, scene: Scene, controls: Controls): void {
  const { items, view, chosen } = scene;
  const pan = (share: number) => controls.setView([view[0] + share * (view[1] - view[0]), view[1] + share * (view[1] - view[0])]);
  const move = () => controls.choose(neighbour(scene, event.key) ?? chosen, true);
  const open = () => {
    if (chosen !== null && items.kind(chosen) >= 0) go(links.kernel(items.kind(chosen)));
    else if (chosen !== null && items.lines(chosen).length > 0) go(links.line(items.lines(chosen)[0]));
  };
  const actions: Record<string, (() => void) | undefined> = {
    w: () => controls.zoom(0.5), "+": () => controls.zoom(0.5), "=": () => controls.zoom(0.5),
    s: () => controls.zoom(2), "-": () => controls.zoom(2),
    a: () => pan(-0.2), d: () => pan(0.2), f: controls.fitChosen, "0": () => controls.setView(items.whole),
    ArrowLeft: move, ArrowRight: move, ArrowUp: move, ArrowDown: move, Enter: open,
    Escape: () => controls.choose(null, false),
  };
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
  if (action) event.preventDefault();
  action?.();
}

export function Lanes({ scene, controls }: { scene: Scene; controls: Controls }) {
  const { items, layout, view, marked, chosen, measured } = scene;
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<Drag | null>(null);

  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const paint = () => draw(element, { items, layout, view, marked, chosen, measured });
    paint();
    addEventListener("resize", paint);
    addEventListener("themechange", paint);
    return () => {
      removeEventListener("resize", paint);
      removeEventListener("themechange", paint);
    };
  }, [items, layout, view, marked, chosen, measured]);

  // The arrows and Enter have uses elsewhere on the page, so only they need the focus.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isFree = event.key.length === 1 && !(event.target instanceof HTMLSelectElement);
      if (isFree || event.target === canvas.current) followKey(event, scene, controls);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const perPixel = () => (view[1] - view[0]) / (canvas.current?.clientWidth ?? 1);
  const placeOf = (event: MouseEvent) => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top, at: view[0] + (event.clientX - box.left) * perPixel() };
  };
  const itemUnder = (event: MouseEvent) => {
    const { y, at } = placeOf(event);
    const row = layout.rows.find(({ top }) => top <= y && y < top + ROW_PIXELS);
    const item = row ? items.nearest(row.items, at) : -1;
    const reach = 3 * perPixel();
    return item >= 0 && items.start(item) - reach <= at && at <= items.end(item) + reach ? item : null;
  };
  const wordsUnder = (event: MouseEvent) => {
    const { y, at } = placeOf(event);
    const item = itemUnder(event);
    const track = layout.tracks.find(({ top }) => top <= y && y < top + TRACK_PIXELS);
    if (item !== null) return `${items.name(item)}${items.length(item) > 0 ? `: ${time(items.length(item))}` : ""}`;
    if (!track) return "";
    const mean = meanOver(track, [at, at + perPixel()]);
    return `${track.name} at ${instant(at, perPixel())}: ${mean === null ? "no data" : `${mean.toFixed(0)}% of peak`}`;
  };

  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    drag.current = { x: placeOf(event).x, view, measures: event.shiftKey, hasMoved: false };
    canvas.current?.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent) => {
    const SLACK_PIXELS = 3;
    const start = drag.current;
    if (!start) return controls.setPointed(wordsUnder(event));
    const { x, at } = placeOf(event);
    start.hasMoved ||= Math.abs(x - start.x) > SLACK_PIXELS;
    if (!start.hasMoved) return;
    const moved = (x - start.x) * perPixel();
    if (start.measures) controls.setMeasured([Math.min(at, at - moved), Math.max(at, at - moved)]);
    else controls.setView([start.view[0] - moved, start.view[1] - moved]);
  };
  const onPointerUp = (event: PointerEvent) => {
    if (drag.current?.hasMoved === false) controls.choose(itemUnder(event), false);
    drag.current = null;
  };
  // The plain wheel is left to the page. A pinch comes as a wheel with Ctrl.
  const onWheel = (event: WheelEvent) => {
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!event.ctrlKey && !event.metaKey && !isSideways) return;
    event.preventDefault();
    if (isSideways) controls.setView([view[0] + event.deltaX * perPixel(), view[1] + event.deltaX * perPixel()]);
    else controls.zoom(Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY / 100))), placeOf(event).at);
  };

  return (
    <div class="lanes" style={{ height: `${layout.height}px` }}>
      <div class="labels">
        {layout.labels.map(({ top, text, process, isTrack }) => (
          <div class={process !== undefined ? "rank" : isTrack ? "track" : ""} style={{ top: `${top}px` }} title={text}>
            {process === undefined ? <span>{text}</span> : <RankLink process={process} />}
            {isTrack && <small>100%<br />0</small>}
          </div>
        ))}
      </div>
      <canvas ref={canvas} tabIndex={0} role="application" aria-label="Timeline" aria-describedby="timeline-keys"
        onPointerDown={onPointerDown} onPointerMove={onPointerMove} onPointerUp={onPointerUp}
        onPointerCancel={() => (drag.current = null)} onPointerLeave={() => controls.setPointed("")}
        onWheel={onWheel} />
    </div>
  );
}
