// The sortable, searchable table of kinds of launch.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { detailOf, report } from "./data";
import { count, measuredTime, percent } from "./format";
import { Bar, Card, KindLink, LineLink, revealRow, RuleTag } from "./parts";
import { go, links, useSettingsInAddress, type Route } from "./route";

const ROWS_ON_A_PAGE = 100;

type SortKey = "name" | "share" | "ns" | "count" | "verdict";
const COLUMNS: [title: string, key: SortKey][] = [
  ["Kernel", "name"], ["Share", "share"], ["Time", "ns"], ["Count", "count"], ["Verdict", "verdict"],
];

function isNumeric(key: SortKey): boolean {
  return key !== "name" && key !== "verdict";
}

let searchTexts: string[] | undefined;

/** All that a search looks through, for each kind. It is made at the first search, since it reads every detail. */
function textsToSearch(): string[] {
  if (searchTexts) return searchTexts;
  const words = report.kinds.map(({ name, signature, shape, work, verdict, rules }, kind) => [
    name, signature, shape, work, verdict, ...rules, ...(detailOf(kind)?.findings.map(({ message }) => message) ?? []),
  ]);
  for (const { place, kinds } of report.lines) for (const [kind] of kinds) words[kind].push(place);
  return (searchTexts = words.map((each) => each.join(" ").toLowerCase()));
}

function listed(search: string, key: SortKey, isDescending: boolean): number[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = [...report.kinds.keys()].filter((kind) => words.every((word) => textsToSearch()[kind].includes(word)));
  // Shares are rounded, but the kinds come in the order of their exact ones.
  const valueOf = (kind: number) => (key === "share" ? -kind : report.kinds[kind][key]);
  const order = (one: number, other: number) => Number(valueOf(one) > valueOf(other)) - Number(valueOf(one) < valueOf(other));
  return matching.sort((one, other) => (isDescending ? order(other, one) : order(one, other)));
}

function orderIn({ settings }: Route): [SortKey, boolean] {
  const key = COLUMNS.find(([, each]) => each === settings.sort)?.[1] ?? "share";
  return [key, settings.order !== "ascending"];
}

function Row({ number, isChosen }: { number: number; isChosen: boolean }) {
  const kind = report.kinds[number];
  const open = (event: MouseEvent) => {
    if (!(event.target as Element).closest("a")) go(links.kernel(number));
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

export function KernelTable({ chosen, route }: { chosen: number; route: Route }) {
  const [search, setSearch] = useState(route.settings.search ?? "");
  const [[sortKey, isDescending], setOrder] = useState(orderIn(route));
  // A link to another kernel leaves the list as it is.
  useLayoutEffect(() => {
    if (route.scrolled === null && !["search", "sort", "order"].some((name) => name in route.settings)) return;
    setSearch(route.settings.search ?? "");
    setOrder(orderIn(route));
  }, [route]);
  useSettingsInAddress(route, { search, sort: sortKey === "share" ? "" : sortKey, order: isDescending ? "" : "ascending" });
  const rows = useMemo(() => listed(search, sortKey, isDescending), [search, sortKey, isDescending]);
  const pageOfChosen = () => Math.max(0, Math.floor(rows.indexOf(chosen) / ROWS_ON_A_PAGE));
  const [page, setPage] = useState(pageOfChosen);
  const input = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLDivElement>(null);
  const revealed = useRef(-1);
  // After a search or a sort, j goes to the first row, which is the one in view.
  const isNewList = useRef(false);
  useLayoutEffect(() => {
    isNewList.current = false;
  }, [route]);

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

  const choose = (kind: number) => {
    isNewList.current = false;
    go(links.kernel(kind));
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.target === input.current || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "/") {
        event.preventDefault();
        input.current?.focus();
      }
      // The address is ahead of the page while keys come quickly.
      const at = isNewList.current ? -1 : rows.indexOf(Number(/^#kernel-(\d+)/.exec(location.hash)?.[1] ?? chosen));
      const next = { j: at + 1, k: at - 1 }[event.key] ?? -1;
      if (next >= 0 && next < rows.length) choose(rows[next]);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [rows, chosen]);

  const startAtTop = () => {
    isNewList.current = true;
    showPage(0);
  };
  const searchFor = (words: string) => {
    setSearch(words);
    startAtTop();
  };
  const leaveSearch = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    if (event.key === "Escape") searchFor("");
    else if (rows.length > 0) choose(rows[0]);
    box.current?.focus({ preventScroll: true });
  };
  const sortBy = (key: SortKey) => {
    setOrder([key, key === sortKey ? !isDescending : isNumeric(key)]);
    startAtTop();
  };
  const first = page * ROWS_ON_A_PAGE;
  const shown = rows.slice(first, first + ROWS_ON_A_PAGE);
  const hasPages = rows.length > ROWS_ON_A_PAGE;
  return (
    <Card title="Kernels">
      <div class="tools">
        <input ref={input} type="search" placeholder="Search names, lines and findings" aria-label="Search" value={search}
          onInput={(event) => searchFor(event.currentTarget.value)} onKeyDown={leaveSearch} />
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
