// Joins the page's modules and the libraries that they use into src/render/html/page/report.js.
// With --check it only says whether that file is what they would give.
import { readFileSync, writeFileSync } from "node:fs";

import { buildSync } from "esbuild";

const output = "src/render/html/page/report.js";
const { outputFiles, metafile } = buildSync({
  entryPoints: ["src/render/html/web/main.tsx"],
  bundle: true,
  minify: true,
  lineLimit: 160,
  target: "es2022",
  outfile: output,
  metafile: true,
  write: false,
});

// Their licences ask that their notices go wherever their code does.
const used = Object.entries(metafile.outputs[output].inputs).filter(([, { bytesInOutput }]) => bytesInOutput > 0);
const libraries = new Set(used.flatMap(([path]) => /^node_modules\/([^/]+)/.exec(path)?.[1] ?? []));
const notices = [...libraries].sort().map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}`);
const head = `/* Made by \`npm run bundle\` from src/render/html/web. It includes these libraries.\n\n${notices.join("\n\n")}\n*/\n`;
const text = head + outputFiles[0].text;

if (!process.argv.includes("--check")) {
  writeFileSync(output, text);
} else if (readFileSync(output, "utf8") !== text) {
  console.error(`${output} is out of date. Run: npm run bundle`);
  process.exit(1);
}
