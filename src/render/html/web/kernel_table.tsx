// The sortable, searchable table of kinds of launch.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { report, type Kind } from "./data";
import { count, measuredTime, percent } from "./format";
import { Bar, Card, KindLink, LineLink, revealRow, RuleTag } from "./parts";
import { links } from "./route";

const ROWS_ON_A_PAGE = 100;

type SortKey = "name" | "share" | "ns" | "count" | "verdict";
const COLUMNS: [title: string, key: SortKey][] = [
  ["Kernel", "name"], ["Share", "share"], ["Time", "ns"], ["Count", "count"], ["Verdict", "verdict"],
];

function isNumeric(key: SortKey): boolean {
  return key !== "name" && key !== "verdict";
}

function hasWords(kind: Kind, words: string[]): boolean {
  const caller = kind.line < 0 ? "" : report.lines[kind.line].place;
  const text = [kind.name, kind.signature, kind.shape, kind.work, caller, kind.verdict, ...kind.rules].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

function listed(search: string, key: SortKey, isDescending: boolean): number[] {
  const { kinds } = report;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = [...kinds.keys()].filter((kind) => words.length === 0 || hasWords(kinds[kind], words));
  const order = (one: number, other: number) =>
    Number(kinds[one][key] > kinds[other][key]) - Number(kinds[one][key] < kinds[other][key]);
  return matching.sort((one, other) => (isDescending ? order(other, one) : order(one, other)));
}

function Row({ number, isChosen }: { number: number; isChosen: boolean }) {
  const kind = report.kinds[number];
  const open = (event: MouseEvent) => {
    if (!(event.target as Element).closest("a")) location.hash = links.kernel(number);
  };
  return (
    <tr class={isChosen ? "chosen" : ""} onClick={open}>
      <td class="words">
        <b><KindLink kind={number} /></b>
        <div class="soft">
          {[kind.name.includes(kind.work) ? "" : kind.work, kind.shape].filter(Boolean).join(" · ")}
          {kind.line >= 0 && <> · <LineLink line={kind.line} /></>}
        </div>
      </td>
      <td class="number">{percent(kind.share)}<Bar share={kind.share} /></td>
      <td class="number">{measuredTime(kind.ns)}</td>
      <td class="number">{count(kind.count)}</td>
      <td class="words">{kind.rules.length > 0 && <RuleTag rule={kind.rules[0]} />} {kind.verdict}</td>
    </tr>
  );
}

export function KernelTable({ chosen }: { chosen: number }) {
  const [search, setSearch] = useState("");
  const [[sortKey, isDescending], setOrder] = useState<[SortKey, boolean]>(["share", true]);
  const rows = useMemo(() => listed(search, sortKey, isDescending), [search, sortKey, isDescending]);
  const pageOfChosen = () => Math.max(0, Math.floor(rows.indexOf(chosen) / ROWS_ON_A_PAGE));
  const [page, setPage] = useState(pageOfChosen);
  const input = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLDivElement>(null);
  const revealed = useRef(-1);

  const showPage = (number: number) => {
    setPage(number);
    box.current?.scrollTo(0, 0);
  };
  useLayoutEffect(() => {
    if (revealed.current === chosen) return;
    if (page !== pageOfChosen()) return setPage(pageOfChosen());
    revealed.current = chosen;
    revealRow(box.current?.querySelector<HTMLElement>(".chosen"));
  });

  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.target === input.current || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "/") {
        event.preventDefault();
        input.current?.focus();
      }
      // The address is ahead of the page while keys come quickly.
      const at = rows.indexOf(Number(/^#kernel-(\d+)/.exec(location.hash)?.[1] ?? chosen));
      const next = { j: at + 1, k: at - 1 }[event.key] ?? -1;
      if (next >= 0 && next < rows.length) location.hash = links.kernel(rows[next]);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [rows, chosen]);

  const leaveSearch = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    if (event.key === "Enter" && rows.length > 0) location.hash = links.kernel(rows[0]);
    box.current?.focus({ preventScroll: true });
  };
  const sortBy = (key: SortKey) => {
    setOrder([key, key === sortKey ? !isDescending : isNumeric(key)]);
    showPage(0);
  };
  const first = page * ROWS_ON_A_PAGE;
  const shown = rows.slice(first, first + ROWS_ON_A_PAGE);
  const hasPages = rows.length > ROWS_ON_A_PAGE;
  return (
    <Card title="Kernels">
      <div class="tools">
        <input ref={input} type="search" placeholder="Search names, lines and findings" aria-label="Search" value={search}
          onInput={(event) => { setSearch(event.currentTarget.value); showPage(0); }} onKeyDown={leaveSearch} />
        <span class="soft" role="status">
          {hasPages && `${count(first + 1)} to ${count(first + shown.length)} of `}
          {count(rows.length)}{search && ` of ${count(report.kinds.length)}`} kinds of launch.
        </span>
        {hasPages && <button type="button" disabled={page === 0} onClick={() => showPage(page - 1)}>Earlier</button>}
        {hasPages && <button type="button" disabled={first + shown.length === rows.length} onClick={() => showPage(page + 1)}>Later</button>}
        <span class="soft">Keys: / searches, j and k move.</span>
      </div>
      <div class="scroll kernels" ref={box} tabIndex={0} role="group" aria-label="Kinds of launch">
        <table>
          <thead>
            <tr>
              {COLUMNS.map(([title, key]) => (
                <th class={isNumeric(key) ? "number" : "words"} aria-sort={key !== sortKey ? "none" : isDescending ? "descending" : "ascending"}>
                  <button type="button" onClick={() => sortBy(key)}>{title}</button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{shown.map((kind) => <Row key={kind} number={kind} isChosen={kind === chosen} />)}</tbody>
        </table>
      </div>
    </Card>
  );
}
