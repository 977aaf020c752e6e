// The levels of memory, one above the other, with the traffic between them.

const READS_X = 20;
const WRITES_X = 240;

function Arrow({ x, tail, tip }: { x: number; tail: number; tip: number }) {
  const back = 6 * Math.sign(tail - tip);
  return <path class="line" d={`M${x} ${tail}V${tip}m-5 ${back}l5 ${-back}l5 ${back}`} />;
}

export function MemoryChart({ figures }: { figures: Record<string, string> }) {
  const levels: [top: number, name: string, text: string][] = [
    [1, "Kernel", ""],
    [107, "L1 and shared", `hit rate ${figures.l1_hit}, busy ${figures.l1_busy}`],
    [175, "L2", `hit rate ${figures.l2_hit}, busy ${figures.l2_busy}`],
    [243, "DRAM", `busy ${figures.dram_busy}`],
  ];
  const traffic: [y: number, reads: string, writes: string][] = [
    [48, `read ${figures.l1_read}`, `written ${figures.l1_write}`],
    [64, `global: ${figures.global_loads}`, `global: ${figures.global_stores}`],
    [80, `local: ${figures.local_loads}`, `local: ${figures.local_stores}`],
    [96, `shared: ${figures.shared_loads}`, `shared: ${figures.shared_stores}`],
    [160, `read ${figures.l2_read}`, `written ${figures.l2_write}`],
    [228, `read ${figures.dram_read}`, `written ${figures.dram_write}`],
  ];
  return (
    <svg viewBox="0 0 460 275" role="group" aria-label="Memory hierarchy">
      {levels.map(([top, name, text], at) => (
        <>
          <rect class="box" x={1} y={top} width={458} height={30} rx={6} />
          <text class="strong" x={12} y={top + 19}>{name}</text>
          <text x={448} y={top + 19} text-anchor="end">{text}</text>
          {at > 0 && <Arrow x={READS_X} tail={top - 4} tip={levels[at - 1][0] + 34} />}
          {at > 0 && <Arrow x={WRITES_X} tail={levels[at - 1][0] + 34} tip={top - 4} />}
        </>
      ))}
      {traffic.map(([y, reads, writes]) => <><text x={READS_X + 12} y={y}>{reads}</text><text x={WRITES_X + 12} y={y}>{writes}</text></>)}
    </svg>
  );
}
