// GPU time or memory by the lines that it comes from: callers above, and the kernels or roles at the bottom.
import { hierarchy, partition, type HierarchyRectangularNode } from "d3-hierarchy";
import { useMemo } from "preact/hooks";

import { report, type FlameNode, type MemoryUse } from "../data";
import { amount, percent, time } from "../format";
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

/** The cells that are wide enough to see, each before those below it. `ownValue` leaves out a node's children. */
function cellsOf<Node>(root: Node, ownValue: (node: Node) => number): HierarchyRectangularNode<Node>[] {
  const tree = hierarchy(root).sum(ownValue).sort((one, other) => (other.value ?? 0) - (one.value ?? 0));
  const cells: HierarchyRectangularNode<Node>[] = [];
  partition<Node>()(tree).eachBefore((cell) => cell.depth > 0 && cell.x1 - cell.x0 >= NARROWEST_SHARE && cells.push(cell));
  return cells;
}

function placeOf({ x0, x1, depth }: { x0: number; x1: number; depth: number }) {
  return { left: `${100 * x0}%`, width: `${100 * (x1 - x0)}%`, top: `${(depth - 1) * ROW_PIXELS}px` };
}

function heightOf(cells: { depth: number }[]) {
  return { height: `${Math.max(0, ...cells.map((cell) => cell.depth)) * ROW_PIXELS}px` };
}

interface MemoryNode { name: string; bytes: number; children: MemoryNode[] }

export function FlameGraphOfMemory({ stacks }: { stacks: MemoryUse["stacks"] }) {
  const root: MemoryNode = { name: "", bytes: 0, children: [] };
  for (const { path, bytes } of stacks) {
    let node = root;
    for (const name of path) {
      // The stacks are sorted, so an equal start is the last child.
      if (node.children.at(-1)?.name !== name) node.children.push({ name, bytes: 0, children: [] });
      node = node.children[node.children.length - 1];
    }
    node.bytes += bytes;
  }
  const cells = cellsOf(root, (node) => node.bytes);
  return (
    <div class="flame" style={heightOf(cells)}>
      {cells.map((cell) => {
        const words = `${cell.data.name.replace(FILE_AND_FUNCTION, "$2 $1")}: ${amount(cell.value ?? 0, "B")}`;
        return <span title={words} style={placeOf(cell)}>{words}</span>;
      })}
    </div>
  );
}

export function FlameGraph({ root }: { root: FlameNode }) {
  const cells = useMemo(() => cellsOf(root, (node) => (node.kind === undefined ? 0 : node.ns)), [root]);
  return (
    <div class="flame" style={heightOf(cells)}>
      {cells.map(({ data: { line = -1, kind, ns }, x0, x1, depth }) => {
        // A narrow cell shows only the start of its name, and the function says more than the file.
        const name = kind === undefined ? report.lines[line].place.replace(FILE_AND_FUNCTION, "$2 $1") : report.kinds[kind].name;
        const words = `${name}: ${time(ns)} (${percent(x1 - x0)})`;
        const place = placeOf({ x0, x1, depth });
        return kind === undefined
          ? <a href={links.line(line)} title={words} style={place}>{words}</a>
          : <a href={links.kernel(kind)} title={words} class="kind" style={{ ...place, background: colourOfKind(kind) }}>{words}</a>;
      })}
    </div>
  );
}
