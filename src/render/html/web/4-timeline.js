/** @param {Timeline} timeline @param {Kernel[]} kernels */
function timelineView(timeline, kernels) {
  const gutter = 110;
  const rulerHeight = 20;
  const laneHeight = 26;
  const trackHeight = 44;
  const whole = timeline.items.reduce((end, [, start, length]) => Math.max(end, start + length), 1);
  const height = rulerHeight + laneHeight * timeline.lanes.length + trackHeight * timeline.tracks.length;
  const canvas = html("canvas", { tabindex: 0, role: "img", "aria-label": "Timeline", style: `height:${height}px` });
  const hint = "Scroll or press + and - to zoom. Drag or use the arrow keys to move. Click a kernel to open it.";
  const caption = remark(hint);
  let first = 0;
  let span = whole;
  const perPixel = () => span / (canvas.clientWidth - gutter);
  const nameOf = (/** @type {number | string} */ what) => (typeof what === "number" ? kernels[what].name : what);
  const x = (/** @type {number} */ at) => Math.max(gutter, gutter + (at - first) / perPixel());
  const colour = (/** @type {string} */ name) => getComputedStyle(canvas).getPropertyValue(name);
  const laneTop = (/** @type {number} */ lane) => rulerHeight + 2 + laneHeight * lane;
  const laneText = (/** @type {number} */ lane) => laneTop(lane) + 14;

  /** @param {CanvasRenderingContext2D} context */
  function drawRulerAndLaneNames(context) {
    const ticks = 6;
    context.fillStyle = colour("--soft");
    for (let tick = 0; tick < ticks; ++tick) {
      const at = first + (tick * span) / ticks;
      context.fillText(`| ${at === 0 ? "0" : time(at)}`, x(at), 11);
    }
    timeline.lanes.forEach((name, lane) => context.fillText(name, 0, laneText(lane), gutter - 6));
  }

  /** @param {CanvasRenderingContext2D} context */
  function drawTracks(context) {
    timeline.tracks.forEach(({ name, points }, index) => {
      const base = height - trackHeight * index - 2;
      context.fillStyle = colour("--soft");
      context.fillText(name.includes("tensor") ? "Tensor, % of peak" : "DRAM, % of peak", 0, base - 14, gutter - 6);
      context.fillStyle = colour("--accent");
      points.forEach(([at, value], point) => {
        const end = points[point + 1]?.[0] ?? at;
        if (value === null) {
          if (x(end) - x(at) > 50) context.fillText("no data", x(at) + 4, base - 14);
          return;
        }
        const rise = ((trackHeight - 6) * Math.min(value, 100)) / 100;
        if (end > first && at < first + span) context.fillRect(x(at), base, Math.max(1, x(end) - x(at)), -rise);
      });
    });
  }

  /** @param {CanvasRenderingContext2D} context @param {number} width */
  function drawItems(context, width) {
    const goldenAngle = 137; // Keeps the hues of neighbouring kernels apart.
    const letterWidth = 7;
    for (const [lane, start, length, what] of timeline.items) {
      if (start + length < first || start > first + span) continue;
      const pixels = Math.min(width, x(start + length)) - x(start);
      context.fillStyle = typeof what === "number" ? `hsl(${(220 + goldenAngle * what) % 360} 50% 42%)` : "#66708599";
      context.fillRect(x(start), laneTop(lane), Math.max(1, pixels - 0.5), laneHeight - 5);
      context.fillStyle = "#fff";
      if (pixels > 40) context.fillText(nameOf(what).slice(0, pixels / letterWidth), x(start) + 4, laneText(lane));
    }
  }

  function draw() {
    const context = canvas.getContext("2d");
    if (!context) return;
    const width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px system-ui, sans-serif";
    drawRulerAndLaneNames(context);
    drawTracks(context);
    drawItems(context, width);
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
    const under = Math.floor((event.offsetY - rulerHeight) / laneHeight);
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
