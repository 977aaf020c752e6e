/** @param {Step} step */
function stepView({ overview, changes }) {
  return card("The step", [
    ...overview.map(remark),
    ...changes.flatMap(([rule, place, saving, message]) => [html("p", { class: "verdict" }, [`${rule} at ${place}: ${saving}`]), html("p", {}, [message])]),
  ]);
}

/** @param {Ranks} ranks */
function ranksView({ kernels, conclusion }) {
  return card("Ranks", [
    html("p", { class: "verdict" }, [conclusion]),
    table(["Kernel", "Kind", "Ranks", "Least", "Median", "Most", "Slowest, or last to arrive"], kernels.map((each) => [
      each.kernel, each.collective ? "collective" : "compute", String(each.ranks),
      time(each.least_ns), time(each.median_ns), time(each.most_ns), each.straggler.label,
    ])),
  ]);
}

/** @param {string} title @param {UnmatchedKind[]} kinds */
function unmatchedView(title, kinds) {
  const rows = kinds.map((kind) => [kind.kernel, kind.shape, String(kind.launches), time(kind.total_ns)]);
  return rows.length > 0 && card(title, [table(["Kernel", "Shape", "Launches", "Time"], rows)]);
}

/** @param {Diff} diff @returns {Content[]} */
function diffView(diff) {
  const nameOf = (/** @type {Diff["kernels"][0]} */ each) => (each.old.kernel === each.new.kernel ? each.new.kernel : `${each.old.kernel} \u2192 ${each.new.kernel}`);
  const rows = diff.kernels.map((each) => {
    const result = html("span", { class: each.real ? `tag ${each.result}` : "soft" }, [each.result]);
    const launches = each.old.launches === each.new.launches ? String(each.new.launches) : `${each.old.launches} \u2192 ${each.new.launches}`;
    return [nameOf(each), each.new.shape, launches, time(each.old.time_ns), time(each.new.time_ns), percent(each.change), result, each.matched_by];
  });
  const changed = diff.kernels.filter((each) => each.has_details);
  return [
    diff.answer.length > 0 && card("Total", diff.answer.map((line, index) => html("p", index === 0 ? { class: "verdict" } : {}, [line]))),
    unmatchedView("Removed", diff.removed),
    unmatchedView("Added", diff.added),
    card("Kernels", [
      table(["Kernel", "Shape", "Launches", "Old", "New", "Change", "Result", "Matched by"], rows),
    ]),
    ...changed.map((each) => html("section", {}, [
      html("h3", {}, [nameOf(each)]), remark(`Before: ${each.old.verdict}`), html("p", { class: "verdict" }, [`After: ${each.new.verdict}`]),
      ...each.findings_gone.map((rule) => html("span", { class: "tag faster" }, [`gone: ${rule}`])),
      ...each.findings_new.map((rule) => html("span", { class: "tag slower" }, [`new: ${rule}`])),
      table(["Metric", "Old", "New"], each.metrics.map((metric) => [metric.name, amount(metric.old, metric.unit), amount(metric.new, metric.unit)])),
    ])),
  ];
}
