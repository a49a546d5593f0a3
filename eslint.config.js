import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";
import { layerRules } from "./projects/notes/layers.js";

/** Dependencies point one way: scripts, then site, then projects, then lib, then packages. */
const mayNotImport = (files, folders) => ({
  files,
  rules: {
    "no-restricted-imports": [
      "error",
      { patterns: [{ regex: `^(\\.\\./)+(${folders.join("|")})/`, message: "Wrong direction." }] },
    ],
  },
});

export default defineConfig(
  { ignores: [".cache/", "workspace/", "site/dist/", "**/.ipynb_checkpoints/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-new-func": "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["{lib,projects,scripts,site}/**/*.ts"],
    rules: { "@typescript-eslint/no-import-type-side-effects": "error" },
  },
  { files: ["tests/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  { files: ["projects/notes/**"], ...layerRules },
  mayNotImport(["lib/**"], ["projects", "scripts", "site", "notebooks", "tests"]),
  mayNotImport(["projects/**"], ["scripts", "site", "notebooks", "tests"]),
  mayNotImport(["site/**"], ["scripts", "tests"]),
  mayNotImport(["scripts/**"], ["tests"]),
);
