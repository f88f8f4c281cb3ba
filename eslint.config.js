import js from "@eslint/js";
import globals from "globals";

const textOnly = "Names from maps must stay text: build elements instead.";

export default [
  { ignores: ["build/", "js/dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["src/web/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: textOnly },
        { property: "outerHTML", message: textOnly },
        { property: "insertAdjacentHTML", message: textOnly },
      ],
      "no-restricted-globals": [
        "error",
        ...["localStorage", "sessionStorage", "indexedDB"].map((name) => ({
          name,
          message: "The page holds the token, so it stores nothing.",
        })),
      ],
    },
  },
  // Tests and benchmarks also hold functions that run in the page.
  {
    ignores: ["src/web/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
