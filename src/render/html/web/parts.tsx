// The small pieces that every view is made of. Preact puts strings into text nodes, so no name can become markup.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { report, type Shares } from "./data";
import { percent } from "./format";
import { links } from "./route";

export function Card({ title, children }: { title: string; children: ComponentChildren }) {
  return <section aria-label={title}><h2>{title}</h2>{children}</section>;
}

export function Remarks({ texts, tone = "soft" }: { texts: string[]; tone?: "soft" | "WRN" }) {
  return <>{texts.map((text) => <p class={tone}>{text}</p>)}</>;
}

export function Bar({ share }: { share: number }) {
  return <span class="bar"><i style={{ width: `${Math.min(100, 100 * share)}%` }} /></span>;
}

export function BarChart({ shares }: { shares: Shares }) {
  return (
    <div class="bars">
      {shares.toSorted((one, other) => other[1] - one[1]).map(([name, share]) => (
        <><span>{name.replace(/^the /, "")}</span><Bar share={share} /><span class="number">{percent(share)}</span></>
      ))}
    </div>
  );
}

/** A head that begins with "#" is that of a column of numbers. */
export function Table({ heads, rows }: { heads: string[]; rows: ComponentChildren[][] }) {
  const classOf = (column: number) => (heads[column].startsWith("#") ? "number" : "words");
  return (
    <table>
      <thead><tr>{heads.map((head, column) => <th class={classOf(column)}>{head.replace(/^#/, "")}</th>)}</tr></thead>
      <tbody>{rows.map((row) => <tr>{row.map((cell, column) => <td class={classOf(column)}>{cell}</td>)}</tr>)}</tbody>
    </table>
  );
}

export function isGood(rule: string): boolean {
  return rule.endsWith("-roof");
}

export function RuleTag({ rule }: { rule: string }) {
  return <span class={`tag ${isGood(rule) ? "INF" : "OPT"}`}>{rule}</span>;
}

export function KindLink({ kind }: { kind: number }) {
  return <a href={links.kernel(kind)}>{report.kinds[kind].name}</a>;
}

export function LineLink({ line }: { line: number }) {
  return line < 0 ? <>an unknown line</> : <a href={links.line(line)}>{report.lines[line].place}</a>;
}

export function RankLink({ process }: { process: number }) {
  return <a href={links.rank(process)}>{report.processes[process]}</a>;
}

export function NoSuch({ thing, number, total }: { thing: string; number: number | null; total: number }) {
  const those = total > 0 ? `This report has the numbers 0 to ${total - 1}.` : "This report has none.";
  return <section><p class="WRN" role="alert">There is no such {thing} as {number}. {those}</p></section>;
}

/** Brings an element into view, and the keyboard's focus to it, each time that a link leads there. */
export function useArrival<Target extends HTMLElement>(route: object, isTarget: boolean) {
  const target = useRef<Target>(null);
  useLayoutEffect(() => {
    if (!isTarget) return;
    target.current?.scrollIntoView({ block: "start" });
    target.current?.focus({ preventScroll: true });
  }, [route, isTarget]);
  return target;
}

/** Scrolls only the box around a table, so that a row is clear of the table's head. */
export function revealRow(row: HTMLElement | null | undefined): void {
  const box = row?.closest(".scroll");
  if (!row || !box) return;
  const head = box.querySelector("thead")?.offsetHeight ?? 0;
  const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
  box.scrollTop = Math.min(row.offsetTop - head, Math.max(box.scrollTop, lowest));
}
