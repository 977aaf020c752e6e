/** The sortable, searchable table, and below it the kernel that the address names. @param {Kernel[]} kernels */
function kernelBrowser(kernels) {
  const rowsAtOnce = 200;
  /** @type {[string, "name" | "share" | "total_ns" | "count" | "busiest" | "finding" | "verdict"][]} */
  const columns = [["Kernel", "name"], ["Share", "share"], ["Time", "total_ns"], ["Count", "count"], ["Busiest unit", "busiest"], ["First finding", "finding"], ["Verdict", "verdict"]];
  const search = html("input", { type: "search", placeholder: "Search kernels and findings", "aria-label": "Search" });
  const tally = html("span", { class: "soft", role: "status" });
  const more = html("button", { type: "button" }, ["Show more"]);
  const body = html("tbody");
  const detail = html("div", { class: "stack", id: "detail" });
  let sortedBy = columns[1][1];
  let descending = true;
  let limit = rowsAtOnce;
  /** @type {number[]} */
  let shown = [];
  const chosen = () => Math.min(kernels.length - 1, Number(/^#kernel-(\d+)$/.exec(location.hash)?.[1] ?? 0));

  /** @param {number} index */
  function rowOf(index) {
    const kernel = kernels[index];
    const row = html("tr", { class: index === chosen() ? "chosen" : "", "data-index": index }, [
      html("td", { class: "clip", title: kernel.name }, [html("a", { href: `#kernel-${index}` }, [kernel.name]), html("span", { class: "soft" }, [` ${kernel.shape}`])]),
      html("td", {}, [html("div", { class: "bars", style: "grid-template-columns:60px 3em" }, [bar(kernel.share), percent(kernel.share)])]),
      ...[time(kernel.total_ns), String(kernel.count), percent(kernel.busiest)].map((text) => html("td", { class: "number" }, [text])),
      html("td", {}, [kernel.finding !== "" && html("span", { class: `tag ${kernel.finding.endsWith("roof") ? "INF" : "OPT"}` }, [kernel.finding])]),
      html("td", { class: "clip", title: kernel.verdict }, [kernel.verdict]),
    ]);
    row.addEventListener("click", () => (location.hash = `kernel-${index}`));
    return row;
  }

  const heads = columns.map(([title, key]) => {
    const button = html("button", { type: "button" }, [title]);
    button.addEventListener("click", () => {
      descending = key === sortedBy ? !descending : typeof kernels[0][key] !== "string";
      sortedBy = key;
      list();
    });
    return html("th", {}, [button]);
  });

  function list() {
    const wanted = search.value.toLowerCase();
    const order = (/** @type {number} */ one, /** @type {number} */ other) => {
      const [left, right] = [kernels[one][sortedBy] ?? -1, kernels[other][sortedBy] ?? -1];
      return (Number(left > right) - Number(left < right)) * (descending ? -1 : 1);
    };
    const matching = [...kernels.keys()].filter((index) => `${kernels[index].name} ${kernels[index].finding} ${kernels[index].verdict}`.toLowerCase().includes(wanted));
    shown = matching.sort(order).slice(0, limit);
    body.replaceChildren(...shown.map(rowOf));
    heads.forEach((head, index) => head.setAttribute("aria-sort", columns[index][1] !== sortedBy ? "none" : descending ? "descending" : "ascending"));
    tally.textContent = `${shown.length} of ${kernels.length}. Keys: / to search, j and k for the next and the previous.`;
    more.hidden = shown.length === matching.length;
  }

  function open() {
    for (const row of body.rows) row.classList.toggle("chosen", row.dataset.index === String(chosen()));
    body.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    detail.replaceChildren();
    filled(detail, {}, kernelView(kernels[chosen()]));
  }

  search.addEventListener("input", list);
  more.addEventListener("click", () => {
    limit *= 4;
    list();
  });
  addEventListener("hashchange", open);
  addEventListener("keydown", (event) => {
    if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/") {
      event.preventDefault();
      search.focus();
    }
    const next = event.key === "j" || event.key === "k" ? shown[shown.indexOf(chosen()) + (event.key === "j" ? 1 : -1)] : undefined;
    if (next !== undefined) location.hash = `kernel-${next}`;
  });
  list();
  open();
  const grid = html("div", { class: "scroll kernels" }, [html("table", {}, [html("thead", {}, [html("tr", {}, heads)]), body])]);
  return [card("Kernels", [html("div", { class: "tools" }, [search, tally, more]), grid]), detail];
}

function showPage() {
  const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {PageData} */
  const data = JSON.parse(part("data").textContent ?? "");
  document.title = `warpscope: ${data.title}`;
  part("title").textContent = data.title;
  part("subtitle").textContent = data.subtitle;
  const theme = document.documentElement.classList;
  theme.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  part("theme").addEventListener("click", () => {
    theme.toggle("dark");
    dispatchEvent(new Event("themechange"));
  });
  filled(part("page"), {}, [
    data.notes.length > 0 && card("Notes", data.notes.map((note) => html("p", { class: "WRN" }, [note]))),
    data.step !== undefined && stepView(data.step),
    data.timeline && timelineView(data.timeline, data.kernels),
    data.ranks && ranksView(data.ranks),
    ...(data.diff ? diffView(data.diff) : []),
    ...(data.kernels.length > 0 ? kernelBrowser(data.kernels) : []),
    !data.diff && data.kernels.length === 0 && remark("This report has no launches."),
  ]);
}

showPage();
