import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/", "node_modules/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error", "no-shadow": "error" },
  },
];
