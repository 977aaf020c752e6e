// The first screen: where the time goes, what to change, and the code that it comes from.
import { FlameGraph, timesOfFunctions } from "./charts/flame";
import { RooflineOfAll } from "./charts/rooflines";
import { report, type Change, type FlameNode, type Step } from "./data";
import { percent, time } from "./format";
import { Bar, Card, LineLink, Remarks, RuleTag, Table } from "./parts";
import { links } from "./route";
import { itemsOf } from "./timeline/model";
import { isGapOf } from "./timeline/target";

export function ChangeView({ change }: { change: Change }) {
  const { line, kind, placeInKernel } = change;
  const kernel = placeInKernel ? links.sourceLine(kind, placeInKernel) : links.kernel(kind);
  return (
    <div class="finding">
      <div class="gain OPT">{Math.round(100 * change.share)}%<small>of the step</small></div>
      <div>
        <div class="tools">
          <RuleTag rule={change.rule} />
          {kind >= 0 ? <a href={kernel}>{change.place}</a> : <LineLink line={line} />}
          <b>{change.saving}</b>
          {line >= 0 && kind >= 0 && <span>called from <LineLink line={line} /></span>}
          {line >= 0 && report.timeline && <a href={links.timeline("line", line)}>On the timeline</a>}
        </div>
        <p>{change.message}</p>
      </div>
    </div>
  );
}

function TimeOfStep({ step }: { step: Step }) {
  const [headline, , ...rates] = step.overview;
  return (
    <Card title="The step">
      <p class="verdict">{headline}</p>
      <div class="parts" aria-hidden="true">{step.parts.map(([, ns], at) => <i class={`part-${at}`} style={{ flex: `${ns} 0 0` }} />)}</div>
      <div class="tools">
        {step.parts.map(([name, ns], at) => ns > 0 && <span><i class={`key part-${at}`} /> {name} <b>{time(ns)}</b> ({percent(ns / step.ns)})</span>)}
      </div>
      <Remarks texts={[rates.join(" ")]} />
      <Remarks texts={step.notes} tone="WRN" />
    </Card>
  );
}

function GapsLink({ row }: { row: number }) {
  const items = report.timeline && itemsOf(report.timeline);
  const isDrawn = items && items.where((item) => isGapOf(items, item, row)).length > 0;
  return isDrawn ? <a href={links.timeline("idle", row)}>The longest</a> : <span class="soft">Too short to draw</span>;
}

function IdleTime({ step }: { step: Step }) {
  const MOST_CAUSES = 8;
  const rows = step.idle.slice(0, MOST_CAUSES).map(({ cause, line, ns, gaps, isRare }, row) => [
    <>{time(ns)}<Bar share={ns / step.ns} /></>, cause, <LineLink line={line} />, gaps,
    isRare ? <span class="soft">Not in the traced step</span> : <GapsLink row={row} />,
  ]);
  return <Card title="Why the GPU idles"><Table heads={["#Time", "Cause", "Line", "#Gaps", "Timeline"]} rows={rows} /></Card>;
}

function Functions({ root }: { root: FlameNode }) {
  const MOST_FUNCTIONS = 12;
  const rows = timesOfFunctions(root).slice(0, MOST_FUNCTIONS)
    .map(({ name, line, ns }) => [name, time(ns), percent(ns / root.ns), <LineLink line={line} />]);
  return (
    <Card title="GPU time by function">
      <Table heads={["Function", "#GPU time", "#Share", "Its costliest line"]} rows={rows} />
      <p class="soft">A function's time includes that of all that it calls.</p>
    </Card>
  );
}

export function OverviewPage() {
  const { step, flame, roofline } = report;
  return (
    <>
      {step && <TimeOfStep step={step} />}
      {step && (
        <Card title="Changes, by what each would save">
          {step.changes.map((change) => <ChangeView change={change} />)}
          {step.changes.length === 0 && <p>No change would save 1% of the step.</p>}
          <Remarks texts={step.outlook} />
        </Card>
      )}
      {flame && <Card title="GPU time by your code"><FlameGraph root={flame} /></Card>}
      {step && step.idle.length > 0 && <IdleTime step={step} />}
      {flame && <Functions root={flame} />}
      {roofline && <Card title="Roofline"><RooflineOfAll roofline={roofline} /></Card>}
    </>
  );
}
