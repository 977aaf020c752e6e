import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["src/render/html/page/report.js"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  // tsc finds undefined names.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  {
    // Users' names must stay text.
    files: ["src/**/*.ts", "src/**/*.tsx"],
    rules: {
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
      "no-restricted-syntax": ["error", "JSXAttribute[name.name='dangerouslySetInnerHTML']"],
    },
  },
];
