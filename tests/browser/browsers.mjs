import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

/** @param {string[]} names */
function onPath(names) {
  return execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]).toString().trim();
}

/** The system's own browsers, by name. */
export const browsers = {
  chromium: () => puppeteer.launch({
    executablePath: onPath(["chromium", "chromium-browser"]),
    // Chromium will not start as root with its sandbox on.
    args: ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  }),
  firefox: () => puppeteer.launch({ browser: "firefox", executablePath: onPath(["firefox-esr", "firefox"]) }),
};
