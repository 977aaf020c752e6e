// Rates of arithmetic against the FLOP done for each byte, under the roofs that bandwidths and peaks make.
import { scaleLog } from "d3-scale";
import type { ComponentChildren } from "preact";

import { report, type Roofline, type SharedRoofline } from "../data";
import { amount, count, measuredTime } from "../format";
import { links } from "../route";
import { colourOfKind } from "./colours";

interface Limit {
  name: string;
  value: number;
  isMeasured?: boolean;
}

interface Plot {
  x: (intensity: number) => number;
  y: (rate: number) => number;
  left: number;
  bottom: number;
}

interface RoofsProps {
  name: string;
  width: number;
  height: number;
  peaks: Limit[];
  bandwidths: Limit[];
  points: [intensity: number, rate: number][];
  children: (plot: Plot) => ComponentChildren;
}

function powersOfTen([least, most]: number[]): number[] {
  const first = Math.ceil(Math.log10(least));
  const step = Math.ceil(Math.log10(most / least) / 7);
  return Array.from({ length: Math.floor((Math.log10(most) - first) / step) + 1 }, (_, at) => 10 ** (first + at * step));
}

function Roofs({ name, width, height, peaks, bandwidths, points, children }: RoofsProps) {
  const [left, right, top, bottom] = [84, width - 12, 16, height - 38];
  const highest = Math.max(...peaks.map(({ value }) => value));
  const widest = Math.max(...bandwidths.map(({ value }) => value));
  const ridges = bandwidths.flatMap((bandwidth) => peaks.map((peak) => peak.value / bandwidth.value));
  const intensities = [...ridges, ...points.map(([intensity]) => intensity)];
  const lowestRate = Math.min(highest / 100, ...points.map(([, rate]) => rate / 2));
  const x = scaleLog([Math.min(...intensities.map((each) => each / 4), Math.min(...ridges) / 40), 6 * Math.max(...intensities)], [left, right]);
  const y = scaleLog([lowestRate, 1.5 * highest], [bottom, top]);
  const slope = (180 / Math.PI) * Math.atan2(y(10) - y(1), x(10) - x(1));
  return (
    <svg viewBox={`0 0 ${width} ${height}`} role="group" aria-label={name}>
      {powersOfTen(x.domain()).map((tick) => (
        <><path class="axis" d={`M${x(tick)} ${top}V${bottom}`} /><text x={x(tick)} y={bottom + 15} text-anchor="middle">{amount(tick, "")}</text></>
      ))}
      {powersOfTen(y.domain()).map((tick) => (
        <><path class="axis" d={`M${left} ${y(tick)}H${right}`} /><text x={left - 5} y={y(tick) + 4} text-anchor="end">{amount(tick, "FLOP/s")}</text></>
      ))}
      <text x={(left + right) / 2} y={height - 6} text-anchor="middle">FLOP for each byte</text>
      {bandwidths.map(({ name: level, value, isMeasured }) => {
        const first = Math.max(x.domain()[0], lowestRate / value);
        return (
          <>
            <path class={isMeasured ? "line measured" : "line"} d={`M${x(first)} ${y(first * value)}L${x(highest / value)} ${y(highest)}`} />
            {!isMeasured && (
              <text class="roof" transform={`translate(${x(first)} ${y(first * value)}) rotate(${slope})`} x={14} y={-5}>{level} {amount(value, "B/s")}</text>
            )}
          </>
        );
      })}
            {children({ x, y, left, bottom })}
      {peaks.map(({ name: arithmetic, value, isMeasured }) => (
        <>
          <path class={isMeasured ? "line measured" : "line"} d={`M${x(value / widest)} ${y(value)}H${right}`} />
          <text class="roof" x={right} y={y(value) + (isMeasured ? 13 : -5)} text-anchor="end">{arithmetic} {amount(value, "FLOP/s")}</text>
        </>
            ))}
    </svg>
  );
}

export function KernelRoofline({ roofline: { name, rate, peak, calibrated, levels } }: { roofline: Roofline }) {
  const peaks: Limit[] = [{ name: `${name} peak`, value: peak }];
  if (calibrated > 0) peaks.push({ name: "calibrated (dashed)", value: calibrated, isMeasured: true });
  const bandwidths = levels.flatMap((level): Limit[] => [
    { name: level.name, value: level.bandwidth },
    ...(level.calibrated > 0 ? [{ name: level.name, value: level.calibrated, isMeasured: true }] : []),
  ]);
  return (
    <Roofs name={`${name} roofline`} width={460} height={260} peaks={peaks} bandwidths={bandwidths} points={levels.map(({ intensity }) => [intensity, rate])}>
      {({ x, y, bottom }) => levels.map(({ name: level, intensity }, at) => (
        // The levels' points share one height, so their names are stacked, away from the nearer edge.
        <>
          <circle class="point" cx={x(intensity)} cy={y(rate)} r={5} />
          <text class="strong" x={x(intensity)} y={y(rate) + (y(rate) > bottom - 50 ? -10 - 12 * at : 18 + 12 * at)} text-anchor="middle">at {level}</text>
        </>
      ))}
    </Roofs>
  );
}

export function RooflineOfAll({ roofline: { bandwidth, peaks, points } }: { roofline: SharedRoofline }) {
  const MOST_POINTS = 1000;
  // Below this a kernel's arithmetic is a trace, and would stretch both axes.
  const leastRate = Math.max(...Object.values(peaks)) / 1e4;
  const shown = points.slice(0, MOST_POINTS);
  const computing = shown.filter(([, , flopRate]) => flopRate >= leastRate);
  const leftOut = [
    shown.length > computing.length && `${count(shown.length - computing.length)} that do next to no arithmetic lie on the bottom edge, as far right of the roof as their bandwidth is below it.`,
    report.kinds.length > points.length && `${count(report.kinds.length - points.length)} have no counters, and so no place.`,
    points.length > shown.length && `Only the largest ${count(MOST_POINTS)} are drawn.`,
  ];
  return (
    <>
      <Roofs name="Roofline of all kernels" width={900} height={380} bandwidths={[{ name: "DRAM", value: bandwidth }]}
        peaks={Object.entries(peaks).map(([name, value]) => ({ name, value }))}
        points={[...computing.map(([, , flopRate, byteRate]): [number, number] => [flopRate / byteRate, flopRate]), [leastRate / bandwidth, leastRate]]}>
        {({ x, y }) => shown.map(([kind, arithmetic, flopRate, byteRate]) => {
          const { name, share, ns } = report.kinds[kind];
          const rate = Math.max(flopRate, leastRate);
          const words = `${name}: ${measuredTime(ns)}, ${amount(flopRate, "FLOP/s")} ${arithmetic}, ${amount(byteRate, "B/s")}`;
          return (
            <a href={links.kernel(kind)} aria-label={words}>
              <circle class="kind" cx={Math.min(x(rate / byteRate), 888)} cy={y(rate)} r={3 + 26 * Math.sqrt(share)} fill={colourOfKind(kind)}><title>{words}</title></circle>
            </a>
          );
        })}
      </Roofs>
      <p class="soft">Each circle is a kind of launch, sized by its time. {leftOut.filter(Boolean).join(" ")}</p>
    </>
  );
}
