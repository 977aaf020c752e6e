import { scaleLinear } from "d3-scale";

import type { OccupancyCurve } from "../data";
import { count } from "../format";

export function OccupancyChart({ curve: { resource, current, points } }: { curve: OccupancyCurve }) {
  const [left, right, top, bottom] = [40, 330, 15, 125];
  const most = points[points.length - 1][0];
  const x = scaleLinear([0, most], [left, right]);
  const y = scaleLinear([0, 100], [bottom, top]);
  const now = points.find(([used]) => used === current)?.[1] ?? 0;
  return (
    <svg viewBox="0 0 340 160" role="img" aria-label={`Occupancy against ${resource}`}>
      {[0, 50, 100].map((tick) => (
        <><path class="axis" d={`M${left} ${y(tick)}H${right}`} /><text x={left - 5} y={y(tick) + 4} text-anchor="end">{tick}%</text></>
      ))}
      <polyline class="line" points={points.map(([used, occupancy]) => `${x(used)},${y(occupancy)}`).join(" ")} />
      <circle class="point" cx={x(current)} cy={y(now)} r={5} />
      <text x={left} y={bottom + 15}>0</text>
      <text x={right} y={bottom + 15} text-anchor="end">{count(most)}</text>
      <text class="strong" x={(left + right) / 2} y={bottom + 29} text-anchor="middle">{resource}: now {count(current)}</text>
    </svg>
  );
}
