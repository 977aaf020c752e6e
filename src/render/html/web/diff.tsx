// What changed between two reports.
import { useState } from "preact/hooks";

import type { Diff, DiffRow } from "./data";
import { count, timeDifference } from "./format";
import { Card, isGood, NoSuch, Table, useArrival } from "./parts";
import { links, useSettingsInAddress, type Route } from "./route";

function toneOf(row: DiffRow): string {
  if (!row.isReal) return "soft";
  return row.difference > 0 ? "slower" : "faster";
}

function RowView({ row, route, isTarget }: { row: DiffRow; route: Route; isTarget: boolean }) {
  const section = useArrival<HTMLElement>(route, isTarget);
  const { match } = row;
  const [launches, before, after, result] = row.cells;
  const shape = match && match.oldShape !== row.shape ? `${match.oldShape} -> ${row.shape}` : row.shape;
  return (
    <section ref={section} tabIndex={-1}>
      <h2 class="name">{row.name}</h2>
      <p class="soft">{shape} · launches: {launches} · each: {before || "none"} -&gt; {after || "none"}{match && ` · matched by ${match.by}`}</p>
      <p class={`verdict ${toneOf(row)}`}>{timeDifference(row.difference)}: {result}</p>
      {row.details.map((sentence) => <p>{sentence}</p>)}
      {match?.before && <p>Before: {match.before}</p>}
      {match?.after && <p>After: {match.after}</p>}
      <div class="tools">
        {match?.gone.map((rule) => <span class={`tag ${isGood(rule) ? "slower" : "faster"}`}>gone: {rule}</span>)}
        {match?.added.map((rule) => <span class={`tag ${isGood(rule) ? "faster" : "slower"}`}>new: {rule}</span>)}
      </div>
      {match && match.lines.length > 0 && <Table heads={["#Change", "#Old", "#New", "#Executed", "Line", "Source"]} rows={match.lines} />}
      {match && match.metrics.length > 0 && <Table heads={["Metric", "Unit", "#Old", "#New"]} rows={match.metrics} />}
    </section>
  );
}

export function DiffPage({ diff, route }: { diff: Diff; route: Route }) {
  const MOST_IN_DETAIL = 20;
  const ROWS_AT_FIRST = 200;
  const [limit, setLimit] = useState(Number(route.settings.rows) || ROWS_AT_FIRST);
  useSettingsInAddress(route, { rows: limit === ROWS_AT_FIRST ? "" : String(limit) });
  const target = route.page === "diff" ? route.number : null;
  const detailed = new Set([...diff.rows.keys()].filter((at) => diff.rows[at].match?.deservesDetails ?? diff.rows[at].details.length > 0).slice(0, MOST_IN_DETAIL));
  if (target !== null && target < diff.rows.length) detailed.add(target);
  const rows = diff.rows.slice(0, limit).map((row, at) => {
    const [launches, before, after, result] = row.cells;
    return [
      <span class={toneOf(row)}>{timeDifference(row.difference)}</span>,
      <><a href={links.diffRow(at)}>{row.label}</a><div class="soft">{row.shape}</div></>,
      launches, before, after, <span class={toneOf(row)}>{result}</span>,
    ];
  });
  return (
    <>
      {diff.answer.length > 0 && <Card title="In all">{diff.answer.map((line, at) => <p class={at === 0 ? "verdict" : ""}>{line}</p>)}</Card>}
      {target !== null && target >= diff.rows.length && <NoSuch thing="row" number={target} total={diff.rows.length} />}
      <Card title="Kernels">
        {diff.matchesNothing && <p class="WRN">No kernel matches. Pair them with --pair OLD=NEW.</p>}
        <Table heads={["#Change", "Kernel", "#Launches", "#Old, each", "#New, each", "Result"]} rows={rows} />
        {rows.length < diff.rows.length && <button type="button" onClick={() => setLimit(4 * limit)}>Show more of the {count(diff.rows.length)}</button>}
      </Card>
      {[...detailed].map((at) => <RowView key={at} row={diff.rows[at]} route={route} isTarget={at === target} />)}
    </>
  );
}
