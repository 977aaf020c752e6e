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

/** @param {Roofline} roofline */
function rooflineChart({ name, peak, calibrated_peak: calibrated, flops_per_second: rate, levels }) {
  const spread = levels.flatMap((level) => [level.intensity, peak / level.peak_bytes_per_second]);
  const left = Math.floor(Math.log10(Math.min(...spread) / 3));
  const right = Math.ceil(Math.log10(Math.max(...spread) * 3));
  const top = Math.log10(peak) + 0.4;
  const bottom = Math.floor(Math.log10(Math.min(rate, peak / 100)));
  const x = (/** @type {number} */ intensity) => 80 + (340 * (Math.log10(intensity) - left)) / (right - left);
  const y = (/** @type {number} */ flops) => 200 - (190 * (Math.log10(flops) - bottom)) / (top - bottom);
  const roof = (/** @type {number} */ flat, /** @type {number} */ slope, /** @type {string} */ kind) => {
    const first = Math.max(10 ** left, 10 ** bottom / slope);
    return polyline([[x(first), y(first * slope)], [x(flat / slope), y(flat)], [420, y(flat)]], kind);
  };

  const parts = [label(250, 232, "FLOP per byte", "middle"), label(420, y(peak) - 7, `${name} peak ${amount(peak, "FLOP/s")}`, "end")];
  for (let power = left; power <= right; power += Math.ceil((right - left) / 6)) {
    parts.push(polyline([[x(10 ** power), 10], [x(10 ** power), 200]], "axis"), label(x(10 ** power), 215, amount(10 ** power, ""), "middle"));
  }
  for (let power = bottom; power < top; power += Math.ceil((top - bottom) / 6)) {
    parts.push(polyline([[80, y(10 ** power)], [420, y(10 ** power)]], "axis"), label(75, y(10 ** power) + 4, amount(10 ** power, "FLOP/s"), "end"));
  }
  levels.forEach((level, index) => {
    parts.push(roof(peak, level.peak_bytes_per_second, "line"));
    if (level.calibrated_bytes_per_second) parts.push(roof(calibrated ?? peak, level.calibrated_bytes_per_second, "line measured"));
    parts.push(svg("circle", { cx: x(level.intensity), cy: y(rate), r: 5, class: "point" }),
      label(x(level.intensity), y(rate) + (y(rate) > 150 ? -10 - 12 * index : 18 + 12 * index), level.name, "middle", "strong"));
  });
  return svg("svg", { viewBox: "0 0 440 240", role: "img", "aria-label": `${name} roofline` }, parts);
}

/** @param {Record<string, string>} figures */
function memoryChart(figures) {
  const boxes = [
    ["Kernel", `${figures.global_loads} to load, ${figures.global_stores} to store`],
    ["L1 and shared", `hit rate ${figures.l1_hit}, busy ${figures.l1_busy}`],
    ["L2", `hit rate ${figures.l2_hit}, busy ${figures.l2_busy}`],
    ["DRAM", `busy ${figures.dram_busy}`],
  ];
  const parts = boxes.flatMap(([name, text], index) => [
    svg("rect", { x: 1, y: 1 + 72 * index, width: 438, height: 30, rx: 6, class: "box" }),
    label(12, 20 + 72 * index, name, "start", "strong"), label(428, 20 + 72 * index, text, "end"),
  ]);
  ["l1", "l2", "dram"].forEach((level, index) => {
    const top = 35 + 72 * index;
    const middle = top + (index === 0 ? 14 : 21);
    parts.push(polyline([[20, top + 34], [20, top], [15, top + 6], [20, top], [25, top + 6]], "line"),
      polyline([[240, top], [240, top + 34], [235, top + 28], [240, top + 34], [245, top + 28]], "line"),
      label(32, middle, `read ${figures[`${level}_read`]}`), label(252, middle, `written ${figures[`${level}_write`]}`));
  });
  parts.push(label(32, 63, `shared: ${figures.shared_loads}`), label(252, 63, `shared: ${figures.shared_stores}`));
  return svg("svg", { viewBox: "0 0 440 250", role: "img", "aria-label": "Memory hierarchy" }, parts);
}

/** @param {Curve} curve */
function occupancyChart({ resource, current, points }) {
  const last = points[points.length - 1][0];
  const place = (/** @type {number[]} */ [used, occupancy]) => [40 + (290 * used) / last, 125 - 1.1 * occupancy];
  const [x, y] = place(points.find(([used]) => used === current) ?? [current, 0]);
  return svg("svg", { viewBox: "0 0 340 160", role: "img", "aria-label": `Occupancy against ${resource}` }, [
    ...[0, 50, 100].flatMap((level) => [polyline([place([0, level]), place([last, level])], "axis"), label(35, 129 - 1.1 * level, `${level}%`, "end")]),
    polyline(points.map(place), "line"), svg("circle", { cx: x, cy: y, r: 5, class: "point" }),
    label(40, 140, "0"), label(330, 140, String(last), "end"), label(185, 154, `${resource}: now ${current}`, "middle", "strong"),
  ]);
}
