import assert from "node:assert/strict";

import { textOf } from "./pages.mjs";
import { inEveryWindow } from "./visit.mjs";

const GAP_LINKS = "[aria-label='The longest gaps'] td:first-child a";
const ticks = (reader) => reader.texts(".ruler span");

/** A place in the window: this share across the canvas, and this far below the top of a lane. */
function placeIn(reader, lane, share, below = 10) {
  return reader.page.evaluate((name, across, down) => {
    const { left, width } = document.querySelector("canvas").getBoundingClientRect();
    const label = [...document.querySelectorAll(".labels div")].find(({ title }) => title === name);
    return [Math.round(left + across * width), Math.round(label.getBoundingClientRect().top + down)];
  }, lane, share, below);
}

async function pointAt(reader, ...place) {
  await reader.page.mouse.move(...(await placeIn(reader, ...place)));
  await reader.settle();
  return reader.text(".pointed");
}

async function drag(reader, from, to) {
  const { mouse } = reader.page;
  await mouse.move(...(await placeIn(reader, "Stream 7", from)));
  await mouse.down();
  await mouse.move(...(await placeIn(reader, "Stream 7", to)), { steps: 4 });
  await mouse.up();
  await reader.settle();
}

inEveryWindow((test) => {
  test("a survey's slow step is one click away", async (reader) => {
    await reader.open("slowStep#timeline");
    assert.match(await reader.text("[aria-label='Steps']"), /One is slow.*Step 12.*more idle time/s);
    const whole = await ticks(reader);
    await reader.click("[aria-label='Steps'] td a");
    assert.notDeepEqual(await ticks(reader), whole);
  });

  test("the text's gaps are links that zoom", async (reader) => {
    await reader.open("survey#timeline");
    const gaps = await reader.texts(GAP_LINKS);
        const inText = [...textOf("survey").split("Longest gaps")[1].matchAll(/^ +([\d.]+) ms /gm)];
    assert.deepEqual(gaps, inText.map(([, length]) => `${Number(length)} ms`));

    const whole = await ticks(reader);
    await reader.click(GAP_LINKS, gaps[2]);
    assert.notDeepEqual(await ticks(reader), whole);
    assert.ok(await reader.sees(".chosen-item"));
    assert.ok((await reader.text(".chosen-item")).startsWith(`Idle: the host's own work, 4.79 ms of a gap of ${gaps[2]}`));
    assert.ok((await reader.text(".chosen-item")).includes((await pointAt(reader, "Idle", 0.5)).replace(": ", ", ")));
    assert.match(await reader.text("[aria-label='The longest gaps'] tbody tr"), /^6\.74 ms98\.1 msthe host's own work.*\.py:\d/);
    assert.match(await reader.text(".timeline"), /busy 65%/);
  });

  test("a gap lies under the host's work that causes it, also the one before a step", async (reader) => {
    await reader.open("loader#timeline");
    assert.match(await pointAt(reader, "Host", 0.5), /^the host's own work/);
    assert.match(await pointAt(reader, "Idle", 0.5), /^the host's own work/);
    await reader.open("copy#timeline");
    await reader.page.focus("canvas");
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown"]) await reader.press(key);
    assert.match(await reader.text(".chosen-item"), /^Idle: .*, at 0/);
  });

  test("a gap with no line of the user's shows the frames that there are", async (reader) => {
    await reader.open("loaderInLibrary#timeline");
    await reader.page.mouse.click(...(await placeIn(reader, "Idle", 0.5)));
    await reader.settle();
    assert.match(await reader.text(".chosen-item"), /^Idle: .* · In model_faults\.py:144 slow_loader.*, from model_faults\.py:\d+ step_ms/);
  });

  test("a track has a scale and values, means where it is thinned, and no data in a hole", async (reader) => {
    await reader.open("planted#timeline");
    assert.match(await reader.text(".labels .track"), /^DRAM100%0$/);
    assert.match(await pointAt(reader, "DRAM", 0.15), /: 80% of peak$/);
    assert.match(await pointAt(reader, "DRAM", 0.45), /: no data$/);
    assert.match(await pointAt(reader, "DRAM", 0.8), /: (49|50|51)% of peak$/);
    await reader.open("survey#timeline");
    assert.match(await pointAt(reader, "DRAM", 0.25), /: no data$/);
  });

  test("nested ranges have a row each", async (reader) => {
    await reader.open("planted#timeline");
    const rows = [];
    for (const below of [10, 32, 54]) rows.push(await pointAt(reader, "NVTX ranges", 0.45, below));
    assert.deepEqual(rows, ["epoch: 6 ms", "batch: 4 ms", "layer: 2 ms"]);
  });

  test("a click chooses, a drag moves or measures, and Reset returns", async (reader) => {
    await reader.open("planted#timeline");
    const whole = await ticks(reader);
    await reader.page.keyboard.down("Shift");
    await drag(reader, 0.25, 0.75);
    await reader.page.keyboard.up("Shift");
    assert.match(await reader.text(".chosen-item"), /^Measured: 3\.\d+ ms/);
    await reader.page.mouse.click(...(await placeIn(reader, "Stream 7", 0.7)));
    await reader.settle();
    const chosen = await reader.text(".chosen-item");
    assert.match(chosen, /^localArray, 2.39 ms/);
    assert.ok(await reader.sees(".chosen-item"));
    await reader.click("button", "Zoom in");
    const zoomed = await ticks(reader);
    await drag(reader, 0.1, 0.6);
    assert.notDeepEqual(await ticks(reader), zoomed);
    assert.equal(await reader.text(".chosen-item"), chosen);
    assert.equal(await reader.page.evaluate(() => getSelection().toString()), "");
    await reader.click("button", "Reset");
    assert.deepEqual(await ticks(reader), whole);
  });

  test("ticks differ however far a long survey is zoomed, and keys reach a kernel", async (reader) => {
    await reader.open("survey#timeline");
    await reader.page.focus("canvas");
    for (let round = 0; round < 5; ++round) {
      await reader.press(..."wwwww");
      const shown = await ticks(reader);
      assert.ok(shown.length > 1);
      assert.equal(new Set(shown).size, shown.length);
    }
    await reader.open("planted#timeline");
    await reader.page.focus("canvas");
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"]) await reader.press(key);
    const name = await reader.text(".chosen-item a");
    await reader.press("Enter");
    assert.equal(await reader.text("h2.name"), name);
  });

  test("keys zoom with no focus, and Back or the address alone brings back the zoom and the choice", async (reader) => {
    await reader.open("planted#timeline");
    const whole = await ticks(reader);
    await reader.press("w");
    assert.notDeepEqual(await ticks(reader), whole);
    await reader.page.mouse.click(...(await placeIn(reader, "Stream 7", 0.9)));
    await reader.settle();
    const shown = async () => [await ticks(reader), await reader.text(".chosen-item")];
    const before = await shown();
    await reader.click(".chosen-item a");
    await reader.back();
    assert.deepEqual(await shown(), before);
    await reader.open(`planted${await reader.page.evaluate(() => location.hash)}`);
    assert.deepEqual(await shown(), before);
  });

  test("a marked launch counts once, and Clear keeps the zoom", async (reader) => {
    await reader.open("step#timeline/kernel-3");
    const { kinds } = await reader.page.$eval("#data", (data) => JSON.parse(data.textContent));
    assert.equal(await reader.text(".pinned .tools span"), `${kinds[3].count} marked`);
    await reader.click("button", "Next");
    const zoomed = await ticks(reader);
    await reader.click(".pinned a", "Clear");
    assert.deepEqual(await reader.texts(".pinned .tools span"), []);
    assert.deepEqual(await ticks(reader), zoomed);
  });

  test("choosing a gap ends a measurement, so that Fit is for the gap", async (reader) => {
    await reader.open("survey#timeline");
    await reader.page.keyboard.down("Shift");
    await drag(reader, 0.25, 0.75);
    await reader.page.keyboard.up("Shift");
    await reader.click(GAP_LINKS);
    await reader.click("button", "Fit chosen");
    assert.match(await reader.text(".chosen-item"), /^Idle: /);
    assert.ok((await reader.text(".chosen-item")).includes((await pointAt(reader, "Idle", 0.35)).replace(": ", ", ")));
  });

  test("the wheel scrolls the page, and zooms only with Ctrl", async (reader) => {
    await reader.open("ranks#timeline");
    const whole = await ticks(reader);
    await pointAt(reader, "Stream 7", 0.5);
    await reader.page.keyboard.down("Control");
    await reader.page.mouse.wheel({ deltaY: -100 });
    await reader.page.keyboard.up("Control");
    await reader.page.waitForFunction((before) => [...document.querySelectorAll(".ruler span")].map((tick) => tick.textContent).join() !== before, {}, whole.join());
    await reader.page.mouse.wheel({ deltaY: 400 });
    await reader.page.waitForFunction(() => scrollY > 300);
    assert.ok(await reader.sees(".chosen-item"));
  });
});
