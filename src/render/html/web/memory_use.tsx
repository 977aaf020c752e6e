// What fills the GPU's memory, what to change, and how it went over the run.
import { scaleLinear } from "d3-scale";

import { FlameGraphOfMemory } from "./charts/flame";
import type { MemoryUse } from "./data";
import { amount, count, percent, time } from "./format";
import { Bar, Card, Remarks, Table } from "./parts";

function OverTime({ samples, momentNs }: MemoryUse) {
  const [left, right, top, bottom] = [70, 740, 15, 195];
  const x = scaleLinear([samples[0][0], Math.max(momentNs, samples[samples.length - 1][0], samples[0][0] + 1)], [left, right]);
  const y = scaleLinear([0, Math.max(1, ...samples.map(([, live, used]) => Math.max(live, used)))], [bottom, top]).nice(4);
  // An amount holds until the next sample.
  const stepsOf = (column: 1 | 2) => `M${left} ${bottom}${samples.map((sample) => `H${x(sample[0])}V${y(sample[column])}`).join("")}H${right}`;
  return (
    <>
      <svg viewBox="0 0 780 220" role="img" aria-label="Memory over the run">
        {y.ticks(4).map((tick) => (
          <><path class="axis" d={`M${left} ${y(tick)}H${right}`} /><text x={left - 5} y={y(tick) + 4} text-anchor="end">{amount(tick, "B")}</text></>
        ))}
        {x.ticks(6).map((tick) => <text x={x(tick)} y={bottom + 17} text-anchor="middle">{time(tick)}</text>)}
        <path class="line measured" d={stepsOf(2)} />
        <path class="line" d={stepsOf(1)} />
        <circle class="point" cx={x(momentNs)} cy={bottom} r={5} />
      </svg>
      <p class="soft">The solid line is the program's live memory, and the dashed one all that is in use on the GPU. The dot is the moment that the tables are of.</p>
    </>
  );
}

export function MemoryPage({ memory }: { memory: MemoryUse }) {
  const MOST_LINES = 30;
  const [headline, ...more] = memory.overview;
  const sizeOf = (bytes: number) => [<>{amount(bytes, "B")}<Bar share={bytes / memory.usedBytes} /></>, percent(bytes / memory.usedBytes)];
  const lines = memory.lines.slice(0, MOST_LINES).map(([place, role, bytes, blocks]) => [...sizeOf(bytes), count(blocks), role, place || "an unknown line"]);
  return (
    <>
      <Card title="Memory">
        <p class="verdict">{headline}</p>
        {more.map((text) => <p>{text}</p>)}
        <Table heads={["#Size", "#Share", "Part"]} rows={memory.parts.map(([name, bytes]) => [...sizeOf(bytes), name])} />
        <Remarks texts={memory.notes} />
      </Card>
      {memory.changes.length > 0 && (
        <Card title="Changes">{memory.changes.map(({ heading, message }) => <><p><b>{heading}</b></p><p>{message}</p></>)}</Card>
      )}
      {memory.samples.length > 0 && <Card title="Over the run"><OverTime {...memory} /></Card>}
      {memory.stacks.length > 0 && <Card title="By your code"><FlameGraphOfMemory stacks={memory.stacks} /></Card>}
      {lines.length > 0 && <Card title="The largest lines"><Table heads={["#Size", "#Share", "#Blocks", "Holds", "Allocated at"]} rows={lines} /></Card>}
    </>
  );
}
