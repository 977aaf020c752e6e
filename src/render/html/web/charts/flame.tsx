// GPU time by the lines that it comes from: callers above, and the kernels at the bottom.
import { hierarchy, partition } from "d3-hierarchy";
import { useMemo } from "preact/hooks";

import { report, type FlameNode } from "../data";
import { percent, time } from "../format";
import { links } from "../route";
import { colourOfKind } from "./colours";

const ROW_PIXELS = 24;
const NARROWEST_SHARE = 0.003;
const FILE_AND_FUNCTION = /^(.*?:\d+) (.*)$/;

/** All that runs below a line, from wherever that line is called. */
export function flameBelow(root: FlameNode, line: number): FlameNode {
  const found = (node: FlameNode): FlameNode[] => (node.line === line ? [node] : node.children?.flatMap(found) ?? []);
  const joined = (nodes: FlameNode[]): FlameNode => {
    const alike = new Map<string, FlameNode[]>();
    for (const child of nodes.flatMap((node) => node.children ?? [])) {
      const key = `${child.line} ${child.kind}`;
      alike.set(key, [...(alike.get(key) ?? []), child]);
    }
    return { ...nodes[0], ns: nodes.reduce((sum, node) => sum + node.ns, 0), children: [...alike.values()].map(joined) };
  };
  const nodes = found(root);
  return { ns: 0, children: nodes.length > 0 ? [joined(nodes)] : [] };
}

/** The time below each function, the longest first, with its costliest line. A function within itself counts once. */
export function timesOfFunctions(root: FlameNode): { name: string; line: number; ns: number }[] {
  const functions = new Map<string, { name: string; ns: number; lines: Map<number, number> }>();
  const visit = ({ line, ns, children = [] }: FlameNode, callers: string[]) => {
    let inside = callers;
    if (line !== undefined && line >= 0) {
      const name = report.lines[line].place.replace(FILE_AND_FUNCTION, "$2");
      const key = `${name} ${report.lines[line].path}`;
      const entry = functions.get(key) ?? { name, ns: 0, lines: new Map<number, number>() };
      functions.set(key, entry);
      if (!callers.includes(key)) entry.ns += ns;
      entry.lines.set(line, (entry.lines.get(line) ?? 0) + ns);
      inside = [...callers, key];
    }
    for (const child of children) visit(child, inside);
  };
  visit(root, []);
  return [...functions.values()]
    .map(({ name, ns, lines }) => ({ name, ns, line: [...lines].reduce((most, each) => (each[1] > most[1] ? each : most))[0] }))
    .sort((one, other) => other.ns - one.ns);
}

export function FlameGraph({ root }: { root: FlameNode }) {
  const cells = useMemo(() => {
    const tree = hierarchy(root).sum((node) => (node.kind === undefined ? 0 : node.ns));
    tree.sort((one, other) => other.data.ns - one.data.ns);
    const inOrder: ReturnType<typeof laidOut.descendants> = [];
    const laidOut = partition<FlameNode>()(tree);
    laidOut.eachBefore((cell) => cell.depth > 0 && cell.x1 - cell.x0 >= NARROWEST_SHARE && inOrder.push(cell));
    return inOrder;
  }, [root]);
  const depth = Math.max(0, ...cells.map((cell) => cell.depth));
  return (
    <div class="flame" style={{ height: `${depth * ROW_PIXELS}px` }}>
      {cells.map(({ data: { line = -1, kind, ns }, x0, x1, depth: row }) => {
        // A narrow cell shows only the start of its name, and the function says more than the file.
        const name = kind === undefined ? report.lines[line].place.replace(FILE_AND_FUNCTION, "$2 $1") : report.kinds[kind].name;
        const words = `${name}: ${time(ns)} (${percent(x1 - x0)})`;
        const place = { left: `${100 * x0}%`, width: `${100 * (x1 - x0)}%`, top: `${(row - 1) * ROW_PIXELS}px` };
        return kind === undefined
          ? <a href={links.line(line)} title={words} style={place}>{words}</a>
          : <a href={links.kernel(kind)} title={words} class="kind" style={{ ...place, background: colourOfKind(kind) }}>{words}</a>;
      })}
    </div>
  );
}
