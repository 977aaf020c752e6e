import assert from "node:assert/strict";

import axe from "axe-core";

import { inEveryWindow } from "./visit.mjs";

const VIEWS = ["step", "step#line-3", "step#kernel-3", "step#timeline/line-3", "ownStep#line-1", "survey#timeline", "survey#kernels",
  "zoo#kernel-1", "zoo#overview", "ranks#rank-5", "ranks#timeline", "diff", "stepDiff#diff-0", "trials", "memory"];

async function seriousFaults(reader) {
  const { violations } = await reader.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations.filter(({ impact }) => impact === "serious" || impact === "critical").map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

// The cells of the flame graph and the timeline's labels are as wide as their data, and have titles.
function cutOff(reader) {
  return reader.page.$$eval("html, main :is(section, .scroll, td, th, p:not(.pointed), h2)",
    (elements) => elements.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML.slice(0, 200)));
}

inEveryWindow((test) => {
  for (const view of VIEWS) {
    test(`${view} cuts nothing off, and axe-core finds no serious fault in either theme`, async (reader) => {
      await reader.open(view);
      assert.deepEqual(await cutOff(reader), []);
      await reader.page.evaluate(axe.source);
      assert.deepEqual(await seriousFaults(reader), []);
      await reader.click("#theme");
      assert.deepEqual(await seriousFaults(reader), []);
    });
  }

  test("Tab reaches every link and control", async (reader) => {
    for (const view of ["ownStep", "basic", "planted#timeline/kernel-0", "diff"]) {
      await reader.open(view);
      const controls = await reader.page.evaluate(() => {
        window.unreached = new Set(document.querySelectorAll("a, button:enabled, input, select, summary, canvas, .scroll"));
        addEventListener("focusin", ({ target }) => window.unreached.delete(target));
        document.querySelector("header :is(a, button)").focus();
        return window.unreached.size;
      });
      await reader.press(...Array(controls).fill("Tab"));
      assert.deepEqual(await reader.page.evaluate(() => [...window.unreached].map((each) => each.outerHTML)), []);
    }
  });

  test("the theme is the system's, and the button changes it", async (reader) => {
    await reader.open("basic");
    const isDark = () => reader.page.evaluate(() => getComputedStyle(document.body).colorScheme === "dark");
    assert.equal(await isDark(), false);
    await reader.click("#theme");
    assert.equal(await isDark(), true);
    // Only Chromium can be told what the system prefers.
    if (!(await reader.page.browser().version()).includes("Chrome")) return;
    await reader.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    await reader.open("basic");
    assert.equal(await isDark(), true);
  });
});
