/** @param {Timeline} timeline @param {Kernel[]} kernels */
function timelineView(timeline, kernels) {
  const gutter = 110;
  const laneHeight = 26;
  const trackHeight = 44;
  const whole = timeline.items.reduce((end, [, start, length]) => Math.max(end, start + length), 1);
  const height = 20 + laneHeight * timeline.lanes.length + trackHeight * timeline.tracks.length;
  const canvas = html("canvas", { tabindex: 0, role: "img", "aria-label": "Timeline", style: `height:${height}px` });
  const hint = "Scroll or press + and - to zoom. Drag or use the arrow keys to move. Click a kernel to open it.";
  const caption = remark(hint);
  let first = 0;
  let span = whole;
  const perPixel = () => span / (canvas.clientWidth - gutter);
  const nameOf = (/** @type {number | string} */ what) => (typeof what === "number" ? kernels[what].name : what);

  function draw() {
    const context = canvas.getContext("2d");
    if (!context) return;
    const width = canvas.clientWidth;
    const colour = (/** @type {string} */ name) => getComputedStyle(canvas).getPropertyValue(name);
    const x = (/** @type {number} */ at) => Math.max(gutter, gutter + (at - first) / perPixel());
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px system-ui, sans-serif";
    context.fillStyle = colour("--soft");
    for (let tick = 0; tick < 6; ++tick) context.fillText(`| ${time(first + (tick * span) / 6).replace("n/a", "0")}`, x(first + (tick * span) / 6), 11);
    timeline.lanes.forEach((lane, index) => context.fillText(lane, 0, 36 + laneHeight * index, gutter - 6));
    timeline.tracks.forEach(({ name, points }, index) => {
      const base = height - trackHeight * index - 2;
      context.fillStyle = colour("--soft");
      context.fillText(name.includes("tensor") ? "Tensor, % of peak" : "DRAM, % of peak", 0, base - 14, gutter - 6);
      context.fillStyle = colour("--accent");
      points.forEach(([at, value], point) => {
        const end = points[point + 1]?.[0] ?? at;
        if (end > first && at < first + span) context.fillRect(x(at), base, Math.max(1, x(end) - x(at)), (-(trackHeight - 6) * Math.min(value, 100)) / 100);
      });
    });
    for (const [lane, start, length, what] of timeline.items) {
      if (start + length < first || start > first + span) continue;
      const pixels = Math.min(width, x(start + length)) - x(start);
      context.fillStyle = typeof what === "number" ? `hsl(${(220 + 137 * what) % 360} 50% 42%)` : "#66708599";
      context.fillRect(x(start), 22 + laneHeight * lane, Math.max(1, pixels - 0.5), laneHeight - 5);
      context.fillStyle = "#fff";
      if (pixels > 40) context.fillText(nameOf(what).slice(0, pixels / 7), x(start) + 4, 36 + laneHeight * lane);
    }
  }

  /** @param {number} factor @param {number} anchor from 0 at the left to 1 at the right @param {number} pixels */
  function move(factor, anchor, pixels) {
    const zoomed = Math.max(1000, Math.min(whole, span * factor));
    first = Math.max(0, Math.min(whole - zoomed, first + (span - zoomed) * anchor + pixels * perPixel()));
    span = zoomed;
    draw();
  }

  /** @param {MouseEvent} event */
  function itemUnder(event) {
    const at = first + (event.offsetX - gutter) * perPixel();
    const under = Math.floor((event.offsetY - 20) / laneHeight);
    return timeline.items.findLast(([lane, start, length]) => lane === under && start <= at && at <= start + length + perPixel());
  }

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    move(event.deltaY > 0 ? 1.25 : 0.8, (event.offsetX - gutter) / (canvas.clientWidth - gutter), 0);
  });
  canvas.addEventListener("keydown", (event) => {
    const [factor, pixels] = { "+": [0.5, 0], "=": [0.5, 0], "-": [2, 0], ArrowLeft: [1, -200], ArrowRight: [1, 200] }[event.key] ?? [1, 0];
    move(factor, 0.5, pixels);
  });
  canvas.addEventListener("mousemove", (event) => {
    if (event.buttons === 1) move(1, 0, -event.movementX);
    const item = itemUnder(event);
    caption.textContent = item ? `${nameOf(item[3])}: ${time(item[2])}` : hint;
  });
  canvas.addEventListener("click", (event) => {
    const what = itemUnder(event)?.[3];
    if (typeof what === "number") location.hash = `kernel-${what}`;
  });
  new ResizeObserver(draw).observe(canvas);
  addEventListener("themechange", draw);
  return card("Timeline", [...timeline.facts.map(remark), canvas, caption, timeline.left_out > 0 && remark(`The last ${timeline.left_out} items are left out. --trace has them.`)]);
}
