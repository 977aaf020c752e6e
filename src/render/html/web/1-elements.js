// The build joins these files in order of name. Text only ever goes into text nodes, so it cannot become markup.

/**
 * @template {Element} T
 * @param {T} element @param {Record<string, string | number>} attributes @param {Content[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes @param {Content[]} children
 */
function html(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Content[]} children */
function svg(tag, attributes, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} title @param {Content[]} children */
function card(title, children) {
  return html("section", { "aria-label": title }, [html("h2", {}, [title]), ...children]);
}

/** @param {string} text */
function remark(text) {
  return html("p", { class: "soft" }, [text]);
}

/** @param {string[]} heads @param {Content[][]} rows */
function table(heads, rows) {
  return html("div", { class: "scroll", tabindex: 0 }, [
    html("table", {}, [
      html("thead", {}, [html("tr", {}, heads.map((head) => html("th", {}, [head])))]),
      html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", { class: "clip" }, [cell]))))),
    ]),
  ]);
}

/** @param {number} fraction */
function bar(fraction) {
  return html("span", { class: "bar" }, [html("i", { style: `width:${Math.min(100, 100 * fraction)}%` })]);
}

/** @param {number} value @param {string[]} units in steps of 1000 */
function scaled(value, units) {
  const steps = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(Math.abs(value) || 1) / 3)));
  return `${Number((value / 1000 ** steps).toPrecision(3))} ${units[steps]}`;
}

/** @param {number | null} nanoseconds */
function time(nanoseconds) {
  return nanoseconds ? scaled(nanoseconds, ["ns", "\u00b5s", "ms", "s"]) : "n/a";
}

/** @param {number} value @param {string} unit */
function amount(value, unit) {
  return unit === "ns" ? time(value) : scaled(value, ["", "K", "M", "G", "T", "P"].map((prefix) => prefix + unit));
}

/** @param {number | null} fraction */
function percent(fraction) {
  return fraction === null ? "n/a" : `${(100 * fraction).toFixed(Math.abs(fraction) < 0.1 ? 1 : 0)}%`;
}
