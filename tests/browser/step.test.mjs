import assert from "node:assert/strict";

import { HOSTILE, textOf } from "./pages.mjs";
import { inEveryWindow } from "./visit.mjs";

inEveryWindow((test) => {
  test("a step opens on its time and the text's changes", async (reader) => {
    await reader.open("step");
    const text = textOf("step");
    assert.ok(text.startsWith(await reader.text(".verdict")));
    assert.ok(await reader.sees(".finding"));
    assert.deepEqual(await reader.texts(".finding .tag"), [...text.matchAll(/^\d+\. \[(.+?)\]/gm)].map(([, rule]) => rule));
  });

  test("a report of try opens on its result, with the lines to paste as text", async (reader) => {
    await reader.open("trials");
    assert.match(await reader.text(".verdict"), /4.00 ms.*2.00 ms.*2.00 times as fast/);
    assert.ok((await reader.text(".paste")).includes(HOSTILE));
    assert.deepEqual(await reader.texts("tbody td:last-child"), ["slower", "kept"]);
    await reader.click("nav a", "Step");
    assert.ok(await reader.sees(".finding"));
  });

  test("a report of memory opens on its peak, with its change and its lines", async (reader) => {
    await reader.open("memory");
    assert.match(await reader.text(".verdict"), /peaks at/);
    assert.match(await reader.text("[aria-label='Changes']"), /growing-memory.*memory_faults.py/s);
    assert.ok((await reader.texts(".flame span")).some((text) => text.startsWith("activations")));
  });

  test("a change leads to its line, its kernels and their launches, and back", async (reader) => {
    await reader.open("step");
    await reader.click(".finding a", "modeling_gpt2.py:697");
    await reader.click("[aria-label='Its kernels'] a", "128x128_tn_align1");
    assert.match(await reader.text("h2.name"), /128x128_tn_align1/);
    await reader.click("#detail a", "on the timeline");
    assert.match(await reader.text(".chosen-item"), /128x128_tn_align1.*modeling_gpt2.py:697/);
    await reader.click(".chosen-item a", "modeling_gpt2.py:697");
    assert.match(await reader.text(".finding"), /misaligned-matmul/);
  });

  test("a function's time is that of all its lines", async (reader) => {
    await reader.open("step");
    const { lines } = await reader.page.$eval("#data", (data) => JSON.parse(data.textContent));
    const ns = lines.filter(({ place }) => place.endsWith(" GPT2MLP.forward")).flatMap(({ kinds }) => kinds)
      .reduce((sum, [, time]) => sum + time, 0);
    const row = (await reader.texts("[aria-label='GPU time by function'] tbody tr")).find((text) => text.startsWith("GPT2MLP.forward"));
    assert.equal(/^GPT2MLP\.forward([\d.]+) ms/.exec(row)[1], String(Number((ns / 1e6).toPrecision(3))));
  });

  test("a line shows its source, and the flame graph and the roofline lead somewhere", async (reader) => {
        await reader.open("step");
    await reader.click(".flame a", "step gpt2_step.py");
    assert.match(await reader.text("[aria-label=Source] .chosen"), /model\(/);
    await reader.click("nav a", "Step");

    await reader.click(".flame a", "activations.py:66");
    assert.match(await reader.text(".verdict"), /^276 launches take 15 ms/);
    await reader.click("nav a", "Step");
    const kinds = await reader.page.$$eval("svg a", (points) => points.map((point) => point.getAttribute("href")));
    const [, without = 0] = /(\d+) have no counters/.exec(await reader.text("[aria-label=Roofline]")) ?? [];
    assert.equal(new Set(kinds).size + Number(without), 102);
  });

  test("idle time leads to its gap, which names its cause", async (reader) => {
    await reader.open("step");
    await reader.click("[aria-label='Why the GPU idles'] tr:nth-child(2) td:last-child a");
    assert.match(await reader.text(".chosen-item"), /^Idle: the host's own work, [\d.]+ ms.*modeling_gpt2.py:569/);
    // The same line has long gaps of another cause.
    await reader.click("nav a", "Step");
    await reader.click("[aria-label='Why the GPU idles'] tr:nth-child(6) td:last-child a");
    assert.match(await reader.text(".chosen-item"), /^Idle: between queued kernels, [\d.]+ µs.*Conv1D/);
  });
});
