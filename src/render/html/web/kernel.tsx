// All that is known of one kind of launch.
import { useMemo } from "preact/hooks";

import { MemoryChart } from "./charts/memory";
import { OccupancyChart } from "./charts/occupancy";
import { KernelRoofline } from "./charts/rooflines";
import { CodeView } from "./code";
import { detailOf, report, type Detail, type Finding } from "./data";
import { address, amount, count, measuredTime, percent } from "./format";
import { KernelTable } from "./kernel_table";
import { BarChart, Card, LineLink, NoSuch, Remarks, Table } from "./parts";
import { links, type Route } from "./route";

function FindingView({ kind, finding }: { kind: number; finding: Finding }) {
  const { rule, tag, gain, places, offset } = finding;
  return (
    <div class="finding">
      <div class={`gain ${tag}`}>
        {gain !== null && <>{Math.round(100 * gain)}%<small>{finding.isLocal ? "est. local gain" : "est. time saved"}</small></>}
      </div>
      <div>
        <div class="tools">
          <span class={`tag ${tag}`}>{rule}</span>
          {places.map((place) => <a class="code" href={links.sourceLine(kind, place, offset)}>{place}</a>)}
          {offset !== null && <a class="code" href={links.instruction(kind, offset)}>{address(offset)}</a>}
        </div>
        <p>{finding.message}</p>
      </div>
    </div>
  );
}

function Charts({ detail }: { detail: Detail }) {
  const { units, sampledStalls, countedStalls, memory, rooflines } = detail;
  return (
    <div class="cards">
      {units.length > 0 && <Card title="Throughput, as a share of peak"><BarChart shares={units} /></Card>}
      {sampledStalls.length > 0 && <Card title="Warp time, from PC samples"><BarChart shares={sampledStalls} /></Card>}
      {countedStalls.length > 0 && (
        <Card title="Warp time, from counters">
          <BarChart shares={countedStalls} />
          {sampledStalls.length > 0 && <p class="soft">Samples and counters come from different runs of the kernel, and only samples show what a wait was for.</p>}
        </Card>
      )}
      {memory && <Card title="Memory"><MemoryChart figures={memory} /></Card>}
      {rooflines.map((roofline) => (
        <Card title={`${roofline.name} roofline: ${amount(roofline.rate, "FLOP/s")}`}><KernelRoofline roofline={roofline} /></Card>
      ))}
    </div>
  );
}

function Heading({ number, detail }: { number: number; detail: Detail | null }) {
  const kind = report.kinds[number];
  return (
    <section aria-label="The kernel" id="detail">
      <h2 class="name">{kind.name}</h2>
      <p class="soft">
        {[kind.shape, kind.work, `${measuredTime(kind.ns)} in all (${percent(kind.share)})`, `count: ${count(kind.count)}`].filter(Boolean).join(" · ")}
        {detail && ` · the figures are of launch ${detail.launch}`}
      </p>
      <div class="tools">
        {kind.line >= 0 && <span>Called from <LineLink line={kind.line} /></span>}
        {report.timeline && <a href={links.timeline("kernel", number)}>Its launches on the timeline</a>}
      </div>
      <p class="verdict">{kind.verdict}</p>
      {detail && detail.floor.length > 0 && <p>{detail.floor.join(" ")}</p>}
      {!detail && <p class="soft">To keep this file small, only the larger kernels have details. For this one, write the page again with -k and its name.</p>}
      {detail?.missing && <p class="WRN">Counters are missing: {detail.missing}.</p>}
      <Remarks texts={detail?.remarks ?? []} />
      {detail?.findings.map((finding) => <FindingView kind={number} finding={finding} />)}
    </section>
  );
}

function KernelView({ number, route }: { number: number; route: Route }) {
  const detail = useMemo(() => detailOf(number), [number]);
  if (!detail) return <Heading number={number} detail={null} />;
  const suspects = detail.findings.flatMap(({ offset }) => offset ?? []);
  return (
    <>
      <Heading number={number} detail={detail} />
      <CodeView key={number} kind={number} code={detail.code} route={route} suspects={suspects} />
      <Charts detail={detail} />
      {detail.occupancy.length > 0 && (
        <Card title="Theoretical occupancy"><div class="curves">{detail.occupancy.map((curve) => <OccupancyChart curve={curve} />)}</div></Card>
      )}
      <Card title="All metrics">
        <p class="soft code">{report.kinds[number].signature}</p>
        {detail.tables.map(({ title, rows }) => (
          <details><summary>{title}</summary><Table heads={["Metric", "#Value", "Unit"]} rows={rows} /></details>
        ))}
      </Card>
    </>
  );
}

export function KernelsPage({ route }: { route: Route }) {
  const number = route.page === "kernel" ? route.number ?? 0 : 0;
  const total = report.kinds.length;
  if (total === 0) return <section><p>This report has no launches.</p></section>;
  return (
    <>
      <KernelTable chosen={number} route={route} />
      {number < total ? <KernelView number={number} route={route} /> : <NoSuch thing="kernel" number={number} total={total} />}
    </>
  );
}
