import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    // The report's files are joined into one script. TypeScript checks the names that they share.
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
