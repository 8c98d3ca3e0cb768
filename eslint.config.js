import js from "@eslint/js";
import globals from "globals";

// The folders of games/static/js, lowest first. A module may import from its own folder and from earlier rows.
const LAYERS = [["lib"], ["board"], ["lesson", "live"], ["events", "replay"], ["race"], ["pages"]];

const importsRunOneWay = LAYERS.flatMap((layer, level) =>
  layer.map((folder) => {
    const allowed = [folder, ...LAYERS.slice(0, level).flat()];
    const pattern = { regex: `^\\.\\./(?!(${allowed.join("|")})/)`, message: `Import only from ${allowed.join(", ")}.` };
    return {
      files: [`games/static/js/${folder}/**`],
      rules: { "no-restricted-imports": ["error", { patterns: [pattern] }] },
    };
  }),
);

export default [
  { ignores: [".venv/", "dist/", "node_modules/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error", "no-shadow": "error" },
  },
  ...importsRunOneWay,
];
