// One line of the user's host code, and the GPU work that comes through it.
import { useMemo } from "preact/hooks";

import { flameBelow, FlameGraph } from "./charts/flame";
import { report, type FlameNode, type Line } from "./data";
import { count, measuredTime } from "./format";
import { Card, KindLink, LineLink, NoSuch, RuleTag, Table } from "./parts";
import { links } from "./route";
import { ChangeView } from "./step";

function Source({ line }: { line: Line }) {
  if (line.text.length === 0) {
    return <p class="soft">The text of {line.path} is not here. Write the page in the run itself, or keep it in the report with --import-source yes.</p>;
  }
  return (
    <table class="code" aria-label="Source">
      <tbody>
        {line.text.map(([number, words]) => (
          <tr class={number === line.number ? "chosen" : ""}><td class="number">{number}</td><td class="text">{words}</td></tr>
        ))}
      </tbody>
    </table>
  );
}

function callersOf(node: FlameNode, line: number): number[] {
  return (node.children ?? []).flatMap((child) => (child.line === line ? [node.line ?? -1] : callersOf(child, line)));
}

function LineView({ number }: { number: number }) {
  const MOST_KINDS = 200;
  const line = report.lines[number];
  const { flame } = report;
  const below = useMemo(() => flame && flameBelow(flame, number), [flame, number]);
  const callers = [...new Set(flame ? callersOf(flame, number) : [])].filter((caller) => caller >= 0);
  const kinds = line.kinds.toSorted(([, one], [, other]) => other - one);
  const totalNs = kinds.reduce((sum, [, ns]) => sum + ns, 0);
  const launches = kinds.reduce((sum, [, , some]) => sum + some, 0);
  const rows = kinds.slice(0, MOST_KINDS).map(([kind, ns, some]) => {
    const { work, rules, verdict } = report.kinds[kind];
    return [<><KindLink kind={kind} /><div class="soft">{work}</div></>, measuredTime(ns), count(some), <>{rules.length > 0 && <RuleTag rule={rules[0]} />} {verdict}</>];
  });
  return (
    <>
      <section aria-label="The line">
        <h2 class="name">{line.place}</h2>
        <div class="tools">
          <span class="soft">{line.path}</span>
          {report.timeline && <a href={links.timeline("line", number)}>Its work on the timeline</a>}
          {callers.map((caller) => <span>Called from <LineLink line={caller} /></span>)}
        </div>
        <p class="verdict">{launches > 0 ? `${count(launches)} launches take ${measuredTime(totalNs)}, here and in what this line calls.` : "It launches no kernel."}</p>
        <Source line={line} />
        {report.step?.changes.filter((change) => change.line === number).map((change) => <ChangeView change={change} />)}
      </section>
      {launches > 0 && (
        <Card title="Its kernels">
          <Table heads={["Kernel", "#Time", "#Count", "Verdict"]} rows={rows} />
          {kinds.length > rows.length && <p class="soft">These are the largest of {count(kinds.length)} kinds.</p>}
        </Card>
      )}
      {totalNs > 0 && below && <Card title="GPU time below it"><FlameGraph root={below} /></Card>}
    </>
  );
}

export function LinePage({ number }: { number: number | null }) {
  const total = report.lines.length;
  return number !== null && number < total ? <LineView number={number} /> : <NoSuch thing="line" number={number} total={total} />;
}
