// The processes of a job, compared.
import { processesInOrder, report, type Ranks } from "./data";
import { measuredTime, percent, timeDifference } from "./format";
import { Bar, Card, NoSuch, RankLink, Table, useArrival } from "./parts";
import { links, type Route } from "./route";

type Kernel = Ranks["kernels"][number];

function kernelLink({ kind, name }: Kernel) {
  return <a href={links.kernel(kind)}>{name}</a>;
}

function OneRank({ ranks, process, route }: { ranks: Ranks; process: number; route: Route }) {
  const section = useArrival<HTMLElement>(route, true);
  const lagOf = (kernel: Kernel) => kernel.times[process] - kernel.median;
  const kernels = ranks.kernels.filter(({ times }) => times.length > 0).sort((one, other) => Math.abs(lagOf(other)) - Math.abs(lagOf(one)));
  return (
    <section aria-label="The rank" ref={section} tabIndex={-1}>
      <h2 class="name">{report.processes[process]}</h2>
      {report.timeline && <p><a href={links.timeline("rank", process)}>Its lanes on the timeline</a></p>}
      <Table heads={["Kernel", "#Here", "#Median", "#Difference"]}
        rows={kernels.map((kernel) => [kernelLink(kernel), measuredTime(kernel.times[process]), measuredTime(kernel.median), timeDifference(lagOf(kernel))])} />
    </section>
  );
}

function Kernels({ title, kernels, last }: { title: string; kernels: Kernel[]; last: string }) {
  const rows = kernels.map((kernel) => [
    kernelLink(kernel), kernel.ranks, ...[kernel.least, kernel.median, kernel.most].map(measuredTime),
    percent((kernel.most - kernel.least) / Math.max(kernel.median, 1)), <RankLink process={kernel.straggler} />,
  ]);
  return rows.length > 0 && <Card title={title}><Table heads={["Kernel", "#Ranks", "#Least", "#Median", "#Most", "#Spread", last]} rows={rows} /></Card>;
}

export function RanksPage({ ranks, route }: { ranks: Ranks; route: Route }) {
  const total = report.processes.length;
  const most = Math.max(1, ...ranks.compute);
  const process = route.page === "rank" ? route.number : null;
  return (
    <>
      <Card title="Ranks">
        {ranks.stragglers.map(([straggler, evidence]) => <p class="verdict">Straggler: <RankLink process={straggler} />: {evidence}.</p>)}
        {ranks.stragglers.length === 0 && <p class="verdict">No rank stands out.</p>}
        <p class="soft">Each rank's time in kernels other than collectives:</p>
        <div class="bars columns">
          {processesInOrder.map((each) => (
            <><RankLink process={each} /><Bar share={ranks.compute[each] / most} /><span class="number">{measuredTime(ranks.compute[each])}</span></>
          ))}
        </div>
      </Card>
      {process !== null && (process < total ? <OneRank ranks={ranks} process={process} route={route} /> : <NoSuch thing="rank" number={process} total={total} />)}
      <Kernels title="Compute kernels: each rank's total time" kernels={ranks.kernels.filter((kernel) => !kernel.isCollective)} last="Slowest" />
      <Kernels title="Collectives: their time includes waiting, so the straggler has the shortest" kernels={ranks.kernels.filter((kernel) => kernel.isCollective)} last="Last to arrive" />
    </>
  );
}
