// Times how long an HTML report takes to show its first kernel. With more names, it saves screenshots: light, dark.
import { pathToFileURL } from "node:url";

import { launchChromium } from "../tests/browser/chromium.mjs";

const [file, hash = ""] = process.argv[2].split("#");
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1440, height: 1572 } });
const start = performance.now();
await page.goto(`${pathToFileURL(file)}#${hash}`);
await page.waitForSelector("h3");
console.log(`The page is usable after ${((performance.now() - start) / 1000).toFixed(2)} s`);
for (const path of process.argv.slice(3)) {
  await page.screenshot({ path });
  await page.click("#theme");
}
await browser.close();
