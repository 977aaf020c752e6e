// A kernel's source lines and instructions, with the samples and counts that its findings rest on.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Code, CodeRow } from "./data";
import { address, count, percent } from "./format";
import { Remarks, revealRow, useArrival } from "./parts";
import { links, type Route } from "./route";

interface Column {
  head: string;
  value: (row: CodeRow) => number;
  text?: (row: CodeRow) => string;
  ideal?: (row: CodeRow) => number;
  isShare?: boolean;
}

const blameOf = ([, , , , blame]: CodeRow) => blame;
const executedOf = ([, , , , , , executed]: CodeRow) => executed;
const COLUMNS: Column[] = [
  { head: "Samples", value: ([, , , samples]) => samples, isShare: true },
  { head: "Blame", value: blameOf, isShare: true },
  { head: "Executed", value: executedOf },
  { head: "Threads", value: (row) => row[7], text: (row) => (row[7] / executedOf(row)).toFixed(1) },
  { head: "Global sectors", value: (row) => row[8], ideal: (row) => row[9] },
  { head: "Local sectors", value: (row) => row[10] },
  { head: "Shared wavefronts", value: (row) => row[11], ideal: (row) => row[12] },
];

function Figure({ column, row }: { column: Column; row: CodeRow }) {
  const value = column.value(row);
  if (value === 0) return <td class="number" />;
  if (column.isShare) {
    return <td class="number" style={{ background: `rgb(var(--heat) / ${Math.min(0.45, value)})` }}>{percent(value)}</td>;
  }
  const ideal = column.ideal?.(row) ?? 0;
  return (
    <td class="number">
      {column.text?.(row) ?? count(value)}
      {ideal > 0 && <div class={value >= 1.5 * ideal ? "WRN" : "soft"}>ideal {count(ideal)}</div>}
    </td>
  );
}

interface PaneProps {
  title: string;
  kind: number;
  rows: CodeRow[];
  isMarked: (row: CodeRow) => boolean;
  target: CodeRow | undefined;
}

function Pane({ title, kind, rows, isMarked, target }: PaneProps) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = box.current?.querySelector<HTMLElement>(".target");
    if (row && box.current) box.current.scrollTop = row.offsetTop - box.current.clientHeight / 3;
    revealRow(row);
  }, [target, rows.length]);
  const columns = COLUMNS.filter((column) => rows.some((row) => column.value(row) > 0));
  const hasPlaces = rows.some(([place]) => place !== "");
  const hasAddresses = rows.some(([, offset]) => offset !== null);
  return (
    <div class="scroll code" ref={box} tabIndex={0} role="group" aria-label={title}>
      <table>
        <thead>
          <tr>
            {hasAddresses && <th>Address</th>}{hasPlaces && <th>Line</th>}<th class="text">{title}</th>
            {columns.map(({ head }) => <th class="number">{head}</th>)}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => {
            const [place, offset, text, , , waits] = row;
            return (
              <tr class={`${isMarked(row) ? "chosen" : ""} ${row === target ? "target" : ""}`}>
                {offset !== null && <td><a href={links.instruction(kind, offset)}>{address(offset)}</a></td>}
                {hasPlaces && <td class="place">{offset === null ? <a href={links.sourceLine(kind, place)}>{place}</a> : place}</td>}
                <td class="text">{text}{row === target && waits && <div class="soft">Warps here were {waits}</div>}</td>
                {columns.map((column) => <Figure column={column} row={row} />)}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function mostBlamed(rows: CodeRow[]): CodeRow | undefined {
  return rows.reduce<CodeRow | undefined>((most, row) => (!most || blameOf(row) > blameOf(most) ? row : most), undefined);
}

/** `suspects` are the offsets of the instructions that findings name. */
export function CodeView({ kind, code, route, suspects }: { kind: number; code: Code; route: Route; suspects: number[] }) {
  // A library's kernel has thousands of instructions, which take a browser seconds to lay out.
  const MOST_AT_FIRST = 600;
  const [showsAll, setShowsAll] = useState(false);
  const section = useArrival<HTMLElement>(route, route.part !== "");

  const isSuspect = ([, offset]: CodeRow) => offset !== null && suspects.includes(offset);
  const ofLine = code.instructions.filter(([place]) => route.part !== "line" || place === route.value);
  const instruction = route.part === "at"
    ? code.instructions.find(([, offset]) => offset === Number(route.value))
    : ofLine.find(([, offset]) => offset === Number(route.settings.at ?? suspects[0])) ?? ofLine.find(isSuspect) ?? mostBlamed(ofLine);
  const place = route.part === "line" ? route.value : instruction?.[0] ?? mostBlamed(code.lines)?.[0] ?? "";
  const line = code.lines.find(([own]) => own === place);
  const isMarked = (row: CodeRow) => row === instruction || (place !== "" && row[0] === place);

  const middle = instruction ? code.instructions.indexOf(instruction) : 0;
  const first = Math.max(0, middle - MOST_AT_FIRST / 2);
  const instructions = showsAll ? code.instructions : code.instructions.slice(first, first + MOST_AT_FIRST);
  return (
    <section aria-label="Source and SASS" ref={section} tabIndex={-1}>
      <h2>Source and SASS</h2>
      <Remarks texts={code.caveats} />
      {route.part !== "" && !line && !instruction && <p class="WRN" role="alert">This page does not have that place in the code.</p>}
      {code.lines.length > 0 && <Pane title="Source" kind={kind} rows={code.lines} isMarked={isMarked} target={line} />}
      {instructions.length > 0 && <Pane title="SASS" kind={kind} rows={instructions} isMarked={isMarked} target={instruction} />}
      {instructions.length < code.instructions.length && (
        <button type="button" onClick={() => setShowsAll(true)}>Show all {count(code.instructions.length)} instructions</button>
      )}
    </section>
  );
}
