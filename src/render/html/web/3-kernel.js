/** @param {Finding} finding */
function findingView(finding) {
  const gain = finding.estimated_speedup_pct;
  return html("div", { class: "finding" }, [
    html("div", { class: `gain ${finding.type}` }, gain === null ? [] : [
      percent(gain / 100), html("small", {}, [finding.local ? "est. local gain" : "est. time saved"]),
    ]),
    html("div", {}, [
      html("span", { class: `tag ${finding.type}` }, [finding.rule]),
      finding.file !== null && html("code", {}, [` ${finding.file}:${finding.line}`]),
      html("p", {}, [finding.message]),
    ]),
  ]);
}

/** @param {string} title @param {CodeRow[]} rows @param {(place: string) => void} choose */
function codePane(title, rows, choose) {
  const heat = (/** @type {number} */ share) =>
    html("td", { class: "number", style: `background:rgb(var(--heat) / ${Math.min(0.85, 1.6 * share)})` }, [share > 0 ? percent(share) : ""]);
  const body = html("tbody", {}, rows.map(([place, text, share, blamed, stalls]) => {
    const row = html("tr", { "data-place": place, title: stalls, tabindex: share + blamed > 0.01 ? 0 : -1 }, [
      heat(share), heat(blamed), html("td", { class: "soft" }, [place]), html("td", {}, [text]),
    ]);
    row.addEventListener("focus", () => choose(place));
    return row;
  }));
  return html("div", { class: "scroll code" }, [
    html("table", {}, [html("thead", {}, [html("tr", {}, ["Samples", "Blame", "Line", title].map((head) => html("th", {}, [head])))]), body]),
  ]);
}

/** Source beside SASS. Choosing a row marks its line in both. @param {Source} source */
function sourceView(source) {
  const panes = html("div", { class: "cards" });
  const choose = (/** @type {string} */ place) => {
    for (const pane of panes.children) {
      const rows = [...pane.querySelectorAll("tr")];
      for (const row of rows) row.classList.toggle("chosen", place !== "" && row.dataset.place === place);
      const first = rows.find((row) => row.classList.contains("chosen"));
      if (first && !pane.contains(document.activeElement)) pane.scrollTop = first.offsetTop - 100;
    }
  };
  if (source.lines.length > 0) panes.append(codePane("Source", source.lines, choose));
  if (source.instructions.length > 0) panes.append(codePane("SASS", source.instructions, choose));
  const hottest = [...source.lines].sort((one, other) => other[3] - one[3])[0];
  if (hottest) requestAnimationFrame(() => choose(hottest[0]));
  return card("Source and SASS", [...source.caveats.map(remark), panes]);
}

/** @param {Kernel} kernel @returns {Content[]} */
function kernelView(kernel) {
  const detail = kernel.detail;
  const head = [html("h3", {}, [kernel.name]), remark(`${kernel.shape} ${detail ? `launch ${detail.launch}` : ""}`), html("p", { class: "verdict" }, [kernel.verdict])];
  if (!detail) return [html("section", {}, [...head, remark("To keep this file small, only the larger kernels have details. Use -k NAME for this one.")])];
  const rooflines = detail.rooflines.filter((roofline) => roofline.levels.length > 0);
  return [
    html("section", {}, [...head, detail.missing !== "" && html("p", { class: "WRN" }, [`Counters are missing: ${detail.missing}.`]), ...detail.remarks.map(remark), ...detail.findings.map(findingView)]),
    html("div", { class: "cards" }, [
      detail.units.length > 0 && card("Throughput, as a share of peak", [barChart(detail.units)]),
      detail.stalls.length > 0 && card("Where warps spend their time", [barChart(detail.stalls)]),
      detail.memory && card("Memory", [memoryChart(detail.memory)]),
      ...rooflines.map((roofline) => card(`${roofline.name} roofline: ${amount(roofline.flops_per_second, "FLOP/s")}`, [rooflineChart(roofline)])),
    ]),
    detail.source && sourceView(detail.source),
    detail.occupancy.length > 0 && card("Theoretical occupancy", [html("div", { class: "curves" }, detail.occupancy.map(occupancyChart))]),
    card("All metrics", [
      html("p", { class: "soft code" }, [detail.signature]),
      ...detail.tables.map(({ title, rows }) => html("details", {}, [html("summary", {}, [title]), table(["Metric", "Value", "Unit"], rows)])),
    ]),
  ];
}
