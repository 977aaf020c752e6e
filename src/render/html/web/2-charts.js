/** @param {[string, number][]} shares */
function barChart(shares) {
  const rows = [...shares].sort((one, other) => other[1] - one[1]);
  return html("div", { class: "bars" }, rows.flatMap(([name, share]) => [
    html("span", {}, [name.replace(/^the /, "")]), bar(share), html("span", { class: "number" }, [percent(share)]),
  ]));
}

/** @param {number} x @param {number} y @param {string} text @param {string} anchor @param {string} kind */
function label(x, y, text, anchor = "start", kind = "") {
  return svg("text", { x, y, "text-anchor": anchor, class: kind }, [text]);
}

/** @param {number[][]} points @param {string} kind */
function polyline(points, kind) {
  return svg("polyline", { points: points.join(" "), class: kind });
}

/** @param {number} x @param {number} y */
function dot(x, y) {
  return svg("circle", { cx: x, cy: y, r: 5, class: "point" });
}

/** @param {string} name @param {number} width @param {number} height @param {Content[]} parts */
function picture(name, width, height, parts) {
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": name }, parts);
}

/**
 * Maps 10 ** least to the pixel `from`, and 10 ** most to the pixel `to`.
 * @param {number} least @param {number} most @param {number} from @param {number} to
 */
function logAxis(least, most, from, to) {
  const mostTicks = 6;
  const ticks = [];
  for (let power = least; power <= most; power += Math.ceil((most - least) / mostTicks)) ticks.push(10 ** power);
  const pixel = (/** @type {number} */ value) => from + ((to - from) * (Math.log10(value) - least)) / (most - least);
  return { start: 10 ** least, ticks, pixel };
}

/** @param {Roofline} roofline */
function rooflineChart({ name, peak, calibrated_peak: calibrated, flops_per_second: rate, levels }) {
  const plot = { left: 80, right: 420, top: 10, bottom: 200 };
  const pointsAndRidges = levels.flatMap((level) => [level.intensity, peak / level.peak_bytes_per_second]);
  const leastPower = Math.floor(Math.log10(Math.min(...pointsAndRidges) / 3));
  const mostPower = Math.ceil(Math.log10(Math.max(...pointsAndRidges) * 3));
  const across = logAxis(leastPower, mostPower, plot.left, plot.right);
  const up = logAxis(Math.floor(Math.log10(Math.min(rate, peak / 100))), Math.log10(peak) + 0.4, plot.bottom, plot.top);
  const [x, y] = [across.pixel, up.pixel];

  /** @param {number} flops @param {number} bandwidth @param {string} kind */
  function roof(flops, bandwidth, kind) {
    const first = Math.max(across.start, up.start / bandwidth);
    return polyline([[x(first), y(first * bandwidth)], [x(flops / bandwidth), y(flops)], [plot.right, y(flops)]], kind);
  }

  // The levels' points share one height, so their names are stacked, away from the nearer edge.
  const isLow = y(rate) > plot.bottom - 50;
  const nameY = (/** @type {number} */ index) => y(rate) + (isLow ? -10 - 12 * index : 18 + 12 * index);
  return picture(`${name} roofline`, 440, 240, [
    label((plot.left + plot.right) / 2, plot.bottom + 32, "FLOP per byte", "middle"),
    label(plot.right, y(peak) - 7, `${name} peak ${amount(peak, "FLOP/s")}`, "end"),
    ...across.ticks.flatMap((tick) => [
      polyline([[x(tick), plot.top], [x(tick), plot.bottom]], "axis"),
      label(x(tick), plot.bottom + 15, amount(tick, ""), "middle"),
    ]),
    ...up.ticks.flatMap((tick) => [
      polyline([[plot.left, y(tick)], [plot.right, y(tick)]], "axis"),
      label(plot.left - 5, y(tick) + 4, amount(tick, "FLOP/s"), "end"),
    ]),
    ...levels.flatMap(({ name: level, intensity, peak_bytes_per_second: bandwidth, calibrated_bytes_per_second: measured }, index) => [
      roof(peak, bandwidth, "line"),
      measured ? roof(calibrated ?? peak, measured, "line measured") : null,
      dot(x(intensity), y(rate)),
      label(x(intensity), nameY(index), level, "middle", "strong"),
    ]),
  ]);
}

/** @param {number} x @param {number} tail @param {number} tip */
function verticalArrow(x, tail, tip) {
  const barbs = tip + 6 * Math.sign(tail - tip);
  return polyline([[x, tail], [x, tip], [x - 5, barbs], [x, tip], [x + 5, barbs]], "line");
}

/** @param {Record<string, string>} figures */
function memoryChart(figures) {
  const rowHeight = 72;
  const [readsX, writesX] = [20, 240];
  const boxes = [
    ["Kernel", `${figures.global_loads} to load, ${figures.global_stores} to store`],
    ["L1 and shared", `hit rate ${figures.l1_hit}, busy ${figures.l1_busy}`],
    ["L2", `hit rate ${figures.l2_hit}, busy ${figures.l2_busy}`],
    ["DRAM", `busy ${figures.dram_busy}`],
  ].flatMap(([name, text], row) => [
    svg("rect", { x: 1, y: 1 + rowHeight * row, width: 438, height: 30, rx: 6, class: "box" }),
    label(12, 20 + rowHeight * row, name, "start", "strong"),
    label(428, 20 + rowHeight * row, text, "end"),
  ]);
  const traffic = (/** @type {number} */ y, /** @type {string} */ reads, /** @type {string} */ writes) => [
    label(readsX + 12, y, reads), label(writesX + 12, y, writes),
  ];
  const links = ["l1", "l2", "dram"].flatMap((level, row) => {
    const top = 35 + rowHeight * row;
    const bottom = top + 34;
    const textY = top + (level === "l1" ? 14 : 21); // Shared memory's figures go beneath L1's.
    return [
      verticalArrow(readsX, bottom, top),
      verticalArrow(writesX, top, bottom),
      ...traffic(textY, `read ${figures[`${level}_read`]}`, `written ${figures[`${level}_write`]}`),
    ];
  });
  const shared = traffic(63, `shared: ${figures.shared_loads}`, `shared: ${figures.shared_stores}`);
  return picture("Memory hierarchy", 440, 250, [...boxes, ...links, ...shared]);
}

/** @param {Curve} curve */
function occupancyChart({ resource, current, points }) {
  const plot = { left: 40, right: 330, top: 15, bottom: 125 };
  const most = points[points.length - 1][0];
  const x = (/** @type {number} */ used) => plot.left + ((plot.right - plot.left) * used) / most;
  const y = (/** @type {number} */ occupancy) => plot.bottom - ((plot.bottom - plot.top) * occupancy) / 100;
  return picture(`Occupancy against ${resource}`, 340, 160, [
    ...[0, 50, 100].flatMap((tick) => [
      polyline([[plot.left, y(tick)], [plot.right, y(tick)]], "axis"),
      label(plot.left - 5, y(tick) + 4, `${tick}%`, "end"),
    ]),
    polyline(points.map(([used, occupancy]) => [x(used), y(occupancy)]), "line"),
    dot(x(current), y(points.find(([used]) => used === current)?.[1] ?? 0)),
    label(plot.left, plot.bottom + 15, "0"),
    label(plot.right, plot.bottom + 15, String(most), "end"),
    label((plot.left + plot.right) / 2, plot.bottom + 29, `${resource}: now ${current}`, "middle", "strong"),
  ]);
}
