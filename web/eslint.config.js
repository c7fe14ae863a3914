import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // Syntax that phones a few years old can read.
    languageOptions: { ecmaVersion: 2021 },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // tsc checks names, and knows the browser's.
      "no-undef": "off",
      // A panel's text is never markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
