// Every step of a survey, with links to the slow ones on the timeline.
import { scaleLinear } from "d3-scale";

import type { SurveySteps } from "../data";
import { time } from "../format";
import { Card, Table } from "../parts";
import { links, withSettings } from "../route";

export function StepsOfSurvey({ steps, hasRanks }: { steps: SurveySteps; hasRanks: boolean }) {
  const { rounds, slowest, summary, process } = steps;
  const [left, right, top, bottom] = [70, 740, 12, 90];
  const x = scaleLinear([rounds[0][0], rounds[rounds.length - 1][0] + 1], [left, right]);
  const y = scaleLinear([0, rounds.reduce((most, [, , ns]) => Math.max(most, ns), 1)], [bottom, top]).nice(3);
  // A bar is never too thin to see, since one slow step among thousands is what the reader looks for.
  const width = Math.max(1.5, 0.8 * (x(1) - x(0)));
  const bars = rounds.map(([number, , ns]) => `M${x(number)} ${bottom}V${y(ns)}h${width}V${bottom}z`).join("");
  const rows = slowest.map(([slow, difference]) => {
    const [, start, ns] = rounds.find(([number]) => number === slow) ?? [slow, 0, 0];
    const address = withSettings(hasRanks ? links.timeline("rank", process) : "#timeline", { from: String(start), to: String(start + ns) });
    return [<a href={address}>Step {slow}</a>, time(ns), difference];
  });
  return (
    <Card title="Steps">
      <p>{summary}.</p>
      <svg class="low" viewBox="0 0 780 112" role="img" aria-label="The time of each step">
        {y.ticks(3).map((tick) => (
          <><path class="axis" d={`M${left} ${y(tick)}H${right}`} /><text x={left - 5} y={y(tick) + 4} text-anchor="end">{time(tick)}</text></>
        ))}
        {x.ticks(10).filter(Number.isInteger).map((tick) => <text x={x(tick) + width / 2} y={bottom + 17} text-anchor="middle">{tick}</text>)}
        <path class="columns" d={bars} />
      </svg>
      {rows.length > 0 && <Table heads={["Slowest", "#Time", "The largest difference from the median step"]} rows={rows} />}
    </Card>
  );
}
