// The timeline's page: its controls, its ruler, what is chosen, and the longest gaps.
import { scaleLinear } from "d3-scale";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import { ItemType, processesInOrder, report, type Timeline } from "../data";
import { count, instant, time } from "../format";
import { Card, KindLink, LineLink, RankLink, Remarks, Table } from "../parts";
import { go, links, useSettingsInAddress, withSettings, type Route } from "../route";
import { Lanes, type Controls } from "./lanes";
import { itemsOf, type Items, type Span } from "./model";
import { StepsOfSurvey } from "./steps";
import { around, targetOf } from "./target";

// A canvas cannot be tall enough for many more.
const MOST_PROCESSES = 32;

function within(whole: Span, [start, end]: Span): Span {
  const SHORTEST_NS = 100;
  const length = Math.min(Math.max(end - start, SHORTEST_NS), whole[1] - whole[0]);
  const first = Math.max(whole[0], Math.min(start, whole[1] - length));
  return [first, first + length];
}

function Ruler({ view }: { view: Span }) {
  const scale = scaleLinear(view, [0, 100]);
  const ticks = scale.ticks(innerWidth < 1000 ? 4 : 7);
  return (
    <div class="ruler" aria-hidden="true">
      {ticks.filter((tick) => scale(tick) < 92).map((tick) => (
        <span style={{ left: `${scale(tick)}%` }}>{tick === 0 ? "0" : instant(tick, ticks[1] - ticks[0] || 1)}</span>
      ))}
    </div>
  );
}

function Chosen({ items, item }: { items: Items; item: number }) {
  const [kind, length, line] = [items.kind(item), items.length(item), items.lines(item).at(0)];
  const type = items.type(item);
  const whole = items.timeline.longestGaps.find((gap) => gap.start === items.start(item) && gap.process === items.process(item));
  return (
    <>
      {type === ItemType.Gap && "Idle: "}{type === ItemType.Call && "The launch of "}
      <b>{kind >= 0 ? <KindLink kind={kind} /> : items.name(item)}</b>
      {length > 0 && `, ${time(length)}`}{type === ItemType.Gap && whole && whole.ns > length && ` of a gap of ${time(whole.ns)}`}, at {instant(items.start(item), 1000)}
      {line !== undefined && <> · <LineLink line={line} /></>}
      {line === undefined && type === ItemType.Gap && <> · {items.frames(item).length > 0 ? `In ${items.frames(item).join(", from ")}` : "The report has no frames for it"}</>}
      {report.processes.length > 1 && <> · <RankLink process={items.process(item)} /></>}
    </>
  );
}

function LongestGaps({ items, processes }: { items: Items; processes: number[] }) {
  const MOST_GAPS = 10;
  const { longestGaps } = items.timeline;
  const hasRanks = report.processes.length > 1;
  const rows = [...longestGaps.entries()].filter(([, gap]) => processes.includes(gap.process))
    .sort(([, one], [, other]) => other.ns - one.ns).slice(0, MOST_GAPS)
    .map(([number, gap]) => [
      <a href={links.timeline("gap", number)}>{time(gap.ns)}</a>, time(gap.start), gap.cause, <LineLink line={gap.line} />, gap.after, gap.before,
      ...(hasRanks ? [<RankLink process={gap.process} />] : []),
    ]);
  return rows.length > 0 && (
    <Card title="The longest gaps">
      <Table heads={["#Idle", "#At", "Cause", "Line", "Work before it", "Work after it", ...(hasRanks ? ["Rank"] : [])]} rows={rows} />
      <p class="soft">These lengths leave out what warpscope's own work added. Other gaps are drawn as they were traced.</p>
    </Card>
  );
}

export function TimelinePage({ timeline, route }: { timeline: Timeline; route: Route }) {
  const items = itemsOf(timeline);
  const target = useMemo(() => targetOf(items, route), [items, route]);
  const [view, setRawView] = useState(within(items.whole, target.view));
  const [chosen, setChosen] = useState(target.chosen);
  const [measured, setMeasured] = useState<Span | null>(null);
  const [pointed, setPointed] = useState("");
  const setView = (span: Span) => setRawView(within(items.whole, span));
  useLayoutEffect(() => {
    setView(target.view);
    setChosen(target.chosen);
    setMeasured(null);
    scrollTo(0, 0);
  }, [target]);
  const isWhole = view[0] === items.whole[0] && view[1] === items.whole[1];
  // A link's own zoom and choice must be overridden even by the defaults.
  const isLinked = route.part !== "";
  const [from, to] = view.map((time) => (isWhole && !isLinked ? "" : String(Math.round(time))));
  const settings = { from, to, item: chosen === null && !isLinked ? "" : String(chosen ?? -1) };
  useSettingsInAddress(route, settings);

  const processes = useMemo(() => (target.process < 0 ? processesInOrder.slice(0, MOST_PROCESSES) : [target.process]), [target.process]);
  const layout = useMemo(() => items.layOut(processes), [items, processes]);
  const marked = useMemo(() => {
    const wanted = new Set(target.matches);
    return target.matches && layout.rows.map(({ top, items: row }) => ({ top, items: row.filter((item) => wanted.has(item)) }));
  }, [layout, target]);

  const spanOf = (item: number): Span => [items.start(item), items.end(item)];
  const controls: Controls = {
    setView, setMeasured, setPointed,
    zoom(factor, anchor) {
      const isInView = chosen !== null && items.start(chosen) >= view[0] && items.start(chosen) <= view[1];
      const fixed = anchor ?? (isInView ? items.start(chosen) : (view[0] + view[1]) / 2);
      setView([fixed + (view[0] - fixed) * factor, fixed + (view[1] - fixed) * factor]);
    },
    choose(item, reveals) {
      setChosen(item);
      setMeasured(null);
      if (item === null || !reveals || (items.end(item) > view[0] && items.start(item) < view[1])) return;
      const half = (view[1] - view[0]) / 2;
      setView([items.start(item) - half, items.start(item) + half]);
    },
    fitChosen() {
      const span = measured ?? (chosen === null ? null : spanOf(chosen));
      if (span) setView(around(span, 2));
    },
  };
  const showMatch = (step: number) => {
    const matches = target.stops ?? [];
    const item = matches.at((matches.indexOf(chosen ?? -1) + step) % matches.length);
    if (item === undefined) return;
    controls.choose(item, false);
    setView(around(spanOf(item), 8));
  };

  const hasRanks = report.processes.length > 1;
  const steps = timeline.steps.find(({ process }) => process === processes[0]);
  return (
    <>
      <section aria-label="Timeline" class="timeline">
        <h2>Timeline</h2>
        <Remarks texts={[...(processes.length === 1 ? timeline.facts.filter(([process]) => process === processes[0]).map(([, text]) => text) : []), ...timeline.notes]} />
        {report.step && <p class="soft">This is one traced step. Tracing slows the host, so its gaps are longer than in the step's own figures.</p>}
        {target.process < 0 && report.processes.length > MOST_PROCESSES && <p class="soft">The first {MOST_PROCESSES} ranks are shown. Choose another from the list.</p>}
        <div class="pinned">
          <div class="tools">
            <button type="button" onClick={() => controls.zoom(0.5)}>Zoom in</button>
            <button type="button" onClick={() => controls.zoom(2)}>Zoom out</button>
            <button type="button" onClick={controls.fitChosen} disabled={chosen === null && !measured}>Fit chosen</button>
            <button type="button" onClick={() => setView(items.whole)}>Reset</button>
            {hasRanks && (
              <select aria-label="Rank" value={target.process} onChange={(event) => go(links.timeline("rank", Number(event.currentTarget.value)))}>
                <option value={-1}>All ranks</option>
                {processesInOrder.map((process) => <option value={process}>{report.processes[process]}</option>)}
              </select>
            )}
            {target.stops && (
              <>
                <span>{count(target.stops.length)} marked</span>
                <button type="button" onClick={() => showMatch(-1)}>Previous</button>
                <button type="button" onClick={() => showMatch(1)}>Next</button>
                <a href={withSettings("#timeline", settings)}>Clear</a>
              </>
            )}
          </div>
          <p class="chosen-item" role="status">
            {measured && <>Measured: <b>{time(measured[1] - measured[0])}</b>. </>}
            {chosen !== null ? <Chosen items={items} item={chosen} /> : !measured && <span class="soft">Click an item to see what it is.</span>}
          </p>
          <p class="pointed soft">{pointed}</p>
          <Ruler view={view} />
        </div>
        <Lanes scene={{ items, layout, view, marked, chosen, measured }} controls={controls} />
        <p class="soft" id="timeline-keys">
          Drag to move, Shift and drag to measure, Ctrl and the wheel to zoom. With the keyboard: W and S zoom, A and D move,
          F fits and 0 resets. Once you have clicked on the lanes, the arrows choose and Enter opens.
        </p>
      </section>
      {steps && <StepsOfSurvey steps={steps} hasRanks={hasRanks} />}
      <LongestGaps items={items} processes={processes} />
    </>
  );
}
