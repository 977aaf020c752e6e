import assert from "node:assert/strict";

import { textOf } from "./pages.mjs";
import { inEveryWindow } from "./visit.mjs";

inEveryWindow((test) => {
  test("ranks open on the verdict, and each has its own lanes and tracks", async (reader) => {
    await reader.open("ranks");
    assert.ok(await reader.sees(".verdict"));
    assert.match(await reader.text(".verdict"), /^Straggler: rank 5\b/);
    await reader.click(".verdict a");
    assert.ok(await reader.sees("h2.name"));
    await reader.click("a", "Its lanes on the timeline");
    assert.match((await reader.texts(".labels div")).join(), /^rank 5 [^,]*,Stream 7,Idle,DRAM/);
    await reader.click("nav a", "Timeline");
    assert.deepEqual((await reader.texts(".labels .rank")).map((label) => Number(label.split(" ")[1])), [...Array(16).keys()]);
    assert.equal((await reader.texts(".labels .track")).length, 32);
  });

  test("a diff has every figure and name of the text", async (reader) => {
    for (const name of ["diff", "stepDiff"]) {
      await reader.open(name);
      const shown = (await reader.text("main")).replaceAll("µ", "u");
      // The text pads a time to three digits, and cuts long names.
      const figures = textOf(name).split(/\s+/).filter((word) => /\d/.test(word) && !word.includes("..."));
      assert.ok(figures.length > 20);
      assert.deepEqual(figures.filter((figure) => !shown.includes(figure) && !shown.includes(Number(figure))), []);
    }
    assert.match(await reader.text(".verdict"), /^Step: .*faster/);
    await reader.click("tbody a", "CUDAFunctor_add");
    assert.match(await reader.page.evaluate(() => document.activeElement.textContent), /CUDAFunctor_add.*\(3072, 1, 1\)x\(128, 1, 1\)/);
  });

  test("a removed kernel shows its line, its finding and what took its place", async (reader) => {
    await reader.open("stepDiff");
    await reader.click("tbody a", "128x128_tn_align1");
    const shown = await reader.page.evaluate(() => document.activeElement.textContent);
    assert.match(shown, /model_faults\.py:46.*A misaligned matrix product.*now launches nvjet/);
  });

  test("two versions of a kernel are compared by line", async (reader) => {
    await reader.open("diff#diff-0");
    assert.match(await reader.page.evaluate(() => document.activeElement.textContent), /ChangeOldNewExecutedLineSource-\d.*zoo\.cu:61/);
  });

  test("a diff colours a finding by whether it is good", async (reader) => {
    await reader.open("diff");
    const good = await reader.texts(".tag.faster");
    assert.ok(good.includes("gone: bank-conflicts") && good.includes("new: at-memory-roof"));
    assert.deepEqual(await reader.texts(".slower"), []);
  });

  test("a diff of launches with no time says so, as the text does", async (reader) => {
    await reader.open("untimedDiff");
    assert.match(await reader.text("main"), /no time/);
    assert.doesNotMatch(await reader.text("main"), /within the spread/);
  });
});
