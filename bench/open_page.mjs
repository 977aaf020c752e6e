// open_page.mjs PAGE[#ADDRESS] [SCREENSHOT]
// Times how long an HTML report takes to show, and its timeline to redraw if it is open.
import { pathToFileURL } from "node:url";

import { browsers } from "../tests/browser/browsers.mjs";

const [file, hash = ""] = process.argv[2].split("#");
const browser = await browsers.chromium();
const page = await browser.newPage();
await page.setViewport({ width: 1280, height: 1100 });
const start = performance.now();
await page.goto(`${pathToFileURL(file)}#${hash}`);
await page.waitForSelector("main h2");
await page.evaluate(() => new Promise(requestAnimationFrame));
console.log(`The page is usable after ${((performance.now() - start) / 1000).toFixed(2)} s`);
if (process.argv[3]) await page.screenshot({ path: process.argv[3] });

const frames = await page.evaluate(async () => {
  const canvas = document.querySelector("canvas");
  const times = [];
  for (const key of canvas ? "wwwwddaassss".repeat(3) : "") {
    const before = performance.now();
    canvas?.dispatchEvent(new KeyboardEvent("keydown", { key }));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - before);
  }
  return times.sort((one, other) => one - other);
});
if (frames.length > 0) {
  const items = await page.$eval("#data", (data) => JSON.parse(data.textContent).timeline.items.length / 6);
  console.log(`A redraw of ${items} items takes ${frames[frames.length >> 1].toFixed(0)} ms at the median, and ${frames.at(-1)?.toFixed(0)} ms at most`);
}
await browser.close();
