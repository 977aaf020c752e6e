// Runs a test in each browser at each width, and gives it the few things that a reader does with a page.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { browsers } from "./browsers.mjs";
import { fileOf } from "./pages.mjs";

const WIDTHS = [800, 1280];

class Reader {
  constructor(page) {
    this.page = page;
  }

  settle() {
    return this.page.evaluate(() => new Promise((resolve) => {
      // Preact runs its effects in a task after the next frame.
      requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve)));
    }));
  }

  /** Takes the name of a page, and perhaps an address in it: "zoo#kernel-1". */
  async open(address) {
    const [name, hash = ""] = address.split("#");
    await this.page.goto("about:blank");
    await this.page.goto(`${pathToFileURL(fileOf(name))}#${hash}`);
    await this.settle();
  }

  async go(hash) {
    await this.page.evaluate((to) => { location.hash = to; }, hash);
    await this.settle();
  }

  async back() {
    await this.page.evaluate(() => new Promise((resolve) => {
      addEventListener("hashchange", () => resolve(), { once: true });
      history.back();
    }));
    await this.settle();
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  async text(selector) {
    const [first] = await this.texts(selector);
    assert.notEqual(first, undefined, `the page has no ${selector}`);
    return first;
  }

  /** With the mouse, on the first element whose text has these words. */
  async click(selector, words = "") {
    const at = (await this.texts(selector)).findIndex((text) => text.includes(words));
    assert.ok(at >= 0, `no ${selector} says "${words}"`);
    await (await this.page.$$(selector))[at].click();
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  async search(words) {
    await this.press("/");
    await this.page.$eval("input", (input) => input.select());
    await this.page.keyboard.type(words);
    await this.settle();
  }

  /** Whether an element's top is in the window, with nothing over it. */
  sees(selector) {
    return this.page.$eval(selector, (element) => {
      const { left, top } = element.getClientRects()[0];
      return element.contains(document.elementFromPoint(left + 4, top + 4));
    });
  }
}

/** `define` is given a function like `test`. Any script error, or request for another file, fails a test. */
export function inEveryWindow(define) {
  for (const [name, launch] of Object.entries(browsers)) {
    describe(name, () => {
      let browser;
      before(async () => (browser = await launch()));
      after(() => browser.close());
      for (const width of WIDTHS) {
        define((title, body) => test(`${title}, at ${width} px`, async (context) => {
          const page = await browser.newPage();
          context.after(() => page.close());
          const problems = [];
          page.on("pageerror", (error) => problems.push(error.message));
          page.on("console", (message) => problems.push(message.text()));
                    // Firefox has a font of its own at a data: address.
          page.on("request", (request) => /^(about:blank|data:|file:.*\.html(#|$))/.test(request.url()) || problems.push(request.url()));
          await page.setViewport({ width, height: 800 });
          await body(new Reader(page));
          assert.deepEqual(problems, []);
        }));
      }
    });
  }
}
