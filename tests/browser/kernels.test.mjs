import assert from "node:assert/strict";

import { HOSTILE, textOf } from "./pages.mjs";
import { inEveryWindow } from "./visit.mjs";

const NAMES = ".kernels tbody b";
const SOURCE = "[aria-label=Source]";
const SASS = "[aria-label=SASS]";

inEveryWindow((test) => {
  test("a finding leads to its line and its instruction, with their counts", async (reader) => {
    await reader.open("zoo#kernels");
    await reader.click(NAMES, "transposeTiled<0>");
    await reader.click(".finding a", "zoo.cu:61");
    assert.ok(await reader.sees(`${SOURCE} .target`));
    assert.match(await reader.text(`${SOURCE} .target`), /^zoo.cu:61.*tile\[.*67,108,864ideal 2,097,152/);
    assert.ok((await reader.texts(`${SASS} .chosen .place`)).every((place) => place === "zoo.cu:61"));
    await reader.back();
    const address = (await reader.texts(".finding a")).find((text) => text.startsWith("0x"));
    await reader.click(".finding a", address);
    assert.ok(await reader.sees(`${SASS} .target`));
    assert.match(await reader.text(`${SASS} .target`), new RegExp(`^${address}zoo.cu:61 *LDS`));
  });

  test("search takes findings and whole names, word by word", async (reader) => {
    await reader.open("zoo#kernels");
    await reader.search("bank-conflicts");
    assert.deepEqual(await reader.texts(NAMES), ["transposeTiled<0>"]);
    await reader.open("survey#kernels");
    const kinds = await reader.page.$eval("#data", (data) => JSON.parse(data.textContent).kinds);
        // The second word is in no short name.
    for (const word of ["StoreWithCast", "TensorIteratorBase"]) {
      await reader.search(word);
      const having = kinds.filter(({ signature }) => signature.includes(word));
      assert.ok(having.length > 5);
      assert.deepEqual(await reader.texts(NAMES), having.map(({ name }) => name));
    }

    await reader.search("gemm BF16");
    assert.equal((await reader.texts(NAMES)).filter((name) => name.includes("s1688gemm_bf16")).length, 3);
  });

  test("a search or a sort shows its first row, and j and k keep theirs in view", async (reader) => {
    await reader.open("survey#kernel-60");
    await reader.click("th button", "Count");
    assert.ok(await reader.sees(".kernels tbody tr"));
    assert.equal(await reader.text(".kernels tbody td:nth-child(4)"), "1,200");
    await reader.click("th button", "Share");
    await reader.go("kernel-70");
    await reader.search("elementwise");
    assert.ok(await reader.sees(".kernels tbody tr"));
    const names = await reader.texts(NAMES);
    await reader.press("Enter", ..."j".repeat(12));
    assert.equal(await reader.page.$eval("input", (input) => input.value), "elementwise");
    assert.equal(await reader.text("h2.name"), names[12]);
    await reader.press(..."k".repeat(9));
    assert.equal(await reader.text("h2.name"), names[3]);
    assert.ok(await reader.sees(".kernels .chosen"));
  });

  test("code is readable beside its figures", async (reader) => {
    for (let kind = 0; kind < 12; ++kind) {
      await reader.open(`zoo#kernel-${kind}`);
      const narrowest = Math.min(...(await reader.page.$$eval(".scroll.code td.text", (cells) => cells.map((cell) => cell.clientWidth))));
      assert.ok(narrowest > 300, `kernel ${kind} has ${narrowest} px`);
    }
  });

  test("Back, and the address alone, bring back the search, the sort and the place", async (reader) => {
    await reader.open("step#kernels");
    await reader.search("elementwise");
    await reader.click("th button", "Count");
    const names = await reader.texts(NAMES);
    await reader.page.evaluate(() => scrollTo(0, 120));
    await reader.page.$eval("#detail a", (link) => link.click());
    await reader.settle();
    assert.deepEqual(await reader.texts(NAMES), []);
    await reader.back();
    assert.deepEqual(await reader.texts(NAMES), names);
    assert.equal(await reader.page.evaluate(() => scrollY), 120);
    await reader.open(`step${await reader.page.evaluate(() => location.hash)}`);
    assert.deepEqual(await reader.texts(NAMES), names);
  });

  test("Escape empties the search and shows every row", async (reader) => {
    await reader.open("zoo#kernels");
    const names = await reader.texts(NAMES);
    await reader.search("transpose");
    await reader.press("Escape");
    assert.equal(await reader.page.$eval("input", (input) => input.value), "");
    assert.deepEqual(await reader.texts(NAMES), names);
  });

  test("search takes an outer line, and the words of a finding", async (reader) => {
    await reader.open("step#kernels");
    const { lines } = await reader.page.$eval("#data", (data) => JSON.parse(data.textContent));
    const outer = lines.find(({ place }) => place.includes("GPT2MLP.forward"));
    await reader.search(outer.place);
    assert.equal((await reader.texts(NAMES)).length, outer.kinds.length);
    await reader.open("zoo#kernels");
    await reader.search("swizzle");
    assert.deepEqual(await reader.texts(NAMES), ["transposeTiled<0>"]);
  });

  test("after a sort j goes to the first row, and shares sort by their exact values", async (reader) => {
    await reader.open("zoo#kernel-5");
    const names = await reader.texts(NAMES);
    await reader.click("th button", "Share");
    assert.deepEqual(await reader.texts(NAMES), names.toReversed());
    await reader.press("j");
    assert.equal(await reader.text("h2.name"), names.at(-1));
  });

  test("each finding's line marks that finding's own instruction", async (reader) => {
    await reader.open("zoo#kernels");
    let followed = 0;
    for (let kind = 0; kind < 12; ++kind) {
      await reader.go(`kernel-${kind}`);
      const findings = await reader.page.$$eval(".finding .tools", (all) => all.map((tools) =>
        [...tools.querySelectorAll("a")].map((link) => [link.textContent, link.hash.slice(1)])));
      for (const found of findings.filter((each) => each.length === 2 && each[1][0].startsWith("0x"))) {
        await reader.go(found[0][1]);
        assert.ok((await reader.text(`${SASS} .target`)).startsWith(found[1][0]), found.join());
        ++followed;
      }
    }
    assert.ok(followed > 5);
  });

  test("an address shows its row, or says that there is none", async (reader) => {
    await reader.open("step#kernel-40");
    assert.ok(await reader.sees(".kernels .chosen"));
    await reader.go("kernel-101");
    assert.ok(await reader.sees(".kernels .chosen"));
    assert.equal(await reader.text(".kernels .chosen b"), await reader.text("h2.name"));
    await reader.go("kernel-9999");
    assert.match(await reader.text("[role=alert]"), /no such kernel as 9999/);
  });

  test("every kernel has its source, or says why not", async (reader) => {
    await reader.open("manyKinds#kernel-0");
    assert.match(await reader.text(SOURCE), /bins/);
    await reader.go("kernel-959");
    assert.match(await reader.text("#detail"), /only the larger kernels have details.*-k/);
    await reader.open("step#kernel-90");
    assert.match(await reader.text("[aria-label='Source and SASS']"), /advise collects it only for your own kernels/);
  });

  test("a kernel with no lines has its figures under their headings", async (reader) => {
    await reader.open("noLines");
    const heads = await reader.texts(`${SASS} th`);
    const cells = await reader.texts(`${SASS} .target td`);
    assert.equal(cells.length, heads.length);
    assert.match(cells[heads.indexOf("SASS")], /STG/);
        // One of four stores, which between them take a sector for each of 8192 x 8192 floats.
    assert.equal(cells[heads.indexOf("Global sectors")], "16,777,216ideal 2,097,152");
  });

  test("no two rows look alike, and their order is the text's", async (reader) => {
    await reader.open("survey#kernels");
    const names = await reader.texts(NAMES);
    assert.equal(new Set(names).size, 100);
    assert.ok((await reader.texts(".kernels tbody td:last-child")).every((verdict) => verdict.trim() !== ""));
    const counts = await reader.texts(".kernels tbody td:nth-child(4)");
    const inText = [...textOf("survey", "--print-details", "all").matchAll(/^ +[\d.]+% +[\d.]+ [mu]?s +(\d+) /gm)].map(([, count]) => count);
    assert.deepEqual(counts.slice(0, 30).map((count) => count.replace(",", "")), inText.slice(0, 30));
  });

  test("charts name their roofs and where their figures come from", async (reader) => {
    await reader.open("zoo#kernels");
    assert.match(await reader.text("[aria-label='Memory hierarchy']"), /local: [1-9]/);
    await reader.click(NAMES, "accidentalDouble");
    assert.match((await reader.texts("[aria-label='FP64 roofline'] .roof")).join(), /DRAM 4\.\d+ TB\/s.*FP64 peak [\d.]+ TFLOP\/s/);
    assert.match((await reader.texts("h2")).join(), /Warp time, from PC samples,Warp time, from counters/);
    assert.match(await reader.text(".finding"), /fp64-in-fp32zoo.cu:76/);
    assert.match((await reader.texts(".code .chosen")).join("\n"), /value \* 0\.999 \+ 0\.5[^]*DFMA/);
    await reader.text("[aria-label='Occupancy against Registers per thread']");
  });

  test("markup in names and source stays text", async (reader) => {
    await reader.open("hostile");
    assert.equal(await reader.text("h2.name"), HOSTILE);
    assert.ok((await reader.text(SOURCE)).includes(HOSTILE));
    assert.deepEqual(await reader.texts("img"), []);
  });

  test("the table shows five rows or more, and no chart has text under 11 px", async (reader) => {
    await reader.open("zoo#kernel-1");
    const rows = await reader.page.$eval(".kernels", (table) => [...table.querySelectorAll("tbody tr")]
      .filter((row) => row.getBoundingClientRect().top >= table.getBoundingClientRect().top && row.getBoundingClientRect().bottom <= table.getBoundingClientRect().bottom).length);
    assert.ok(rows >= 5, `${rows} rows`);
    const sizes = await reader.page.$$eval("svg text", (texts) => texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a));
    assert.ok(sizes.length > 20);
    assert.ok(Math.min(...sizes) >= 11, `${Math.min(...sizes)} px`);
  });
});
