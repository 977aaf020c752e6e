import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { launchChromium } from "./chromium.mjs";

const warpscope = process.env.WARPSCOPE ?? "build/release/bin/warpscope";
const folder = mkdtempSync(join(tmpdir(), "warpscope-browser-"));
const fixture = (name) => `tests/fixtures/${name}.wsrep`;
let browser;

before(async () => (browser = await launchChromium()));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

// Any script error or request for another file fails the test.
async function open(context, words, options = {}) {
  const file = join(folder, "page.html");
  execFileSync(warpscope, [...words, "-f", "--html", file]);
  const page = await browser.newPage(options);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(`file://${file}`) || problems.push(request.url()));
  context.after(() => assert.deepEqual(problems, []));
  await page.goto(`file://${file}${options.hash ?? ""}`);
  return page;
}

const names = (page) => page.locator(".kernels tbody a").allTextContents();

test("the table sorts and searches", async (context) => {
  const page = await open(context, ["-i", fixture("zoo-full")]);
  assert.equal((await names(page))[0], "localArray");
  await page.click("th >> text=Kernel");
  assert.equal((await names(page))[0], "accidentalDouble");
  await page.keyboard.press("/");
  await page.keyboard.type("bank");
  assert.deepEqual(await names(page), ["transposeTiled<0>"]);
});

test("links and keys reach every kernel", async (context) => {
  const page = await open(context, ["-i", fixture("zoo-full")], { hash: "#kernel-1" });
  const all = await names(page);
  for (const name of all.slice(1)) {
    await page.waitForSelector(`h3:text-is("${name}")`);
    await page.keyboard.press("j");
  }
  assert.equal(all.length, 12);
});

test("a kernel shows its finding, charts, and source beside SASS", async (context) => {
  const page = await open(context, ["-i", fixture("zoo-full"), "-k", "accidentalDouble"]);
  assert.match(await page.textContent(".finding"), /fp64-in-fp32 zoo.cu:76/);
  for (const chart of ["FP64 roofline", "Memory hierarchy", "Occupancy against Registers per thread"]) {
    assert.equal(await page.locator(`svg[aria-label="${chart}"]`).count(), 1);
  }
  await page.waitForSelector(".code .chosen");
  const marked = (await page.locator(".code .chosen").allTextContents()).join("\n");
  assert.match(marked, /value \* 0\.999 \+ 0\.5[^]*DFMA/);
});

test("it follows the system's theme, and the button changes it", async (context) => {
  const page = await open(context, ["-i", fixture("zoo-basic")], { colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(17, 20, 27)");
  await page.click("#theme");
  assert.equal(await background(), "rgb(244, 245, 248)");
});

test("a survey has a timeline whose kernels open", async (context) => {
  const page = await open(context, ["-i", fixture("zoo-survey"), "-k", "localArray"]);
  await page.locator("canvas").click({ position: { x: 600, y: 30 } });
  assert.match(page.url(), /#kernel-0$/);
});

test("a diff shows what changed", async (context) => {
  const page = await open(context, ["diff", fixture("zoo-full"), "--pair", "transposeTiled<0>=transposeTiled<1>"]);
  assert.match(await page.textContent("main"), /faster[^]*gone: bank-conflicts/);
});

test("a diff of launches with no time says so, as the text does", async (context) => {
  const report = join(folder, "untimed.wsrep");
  copyFileSync(fixture("zoo-basic"), report);
  execFileSync("sqlite3", [report, "UPDATE launches SET duration_ns = NULL, repeats_ns = '[]', metric_values = '[]'"]);
  const text = await (await open(context, ["diff", report, report])).textContent("main");
  assert.match(text, /no time/);
  assert.doesNotMatch(text, /within the spread/);
});

test("markup in names and source stays text", async (context) => {
  const text = `</script><img src=x onerror="alert('x')"><!-- /* SCRIPT */`;
  const report = join(folder, "hostile.wsrep");
  copyFileSync(fixture("zoo-full"), report);
  const quoted = `'${text.replaceAll("'", "''")}'`;
  execFileSync("sqlite3", [report, `UPDATE kernels SET mangled = ${quoted} WHERE name = 'localArray';
    UPDATE sources SET text = replace(text, 'float bins[64]', ${quoted})`]);
  const page = await open(context, ["-i", report]);
  assert.equal(await page.textContent("h3"), text);
  assert.ok((await page.textContent(".code tbody")).includes(text));
  assert.equal(await page.locator("img").count(), 0);
});
