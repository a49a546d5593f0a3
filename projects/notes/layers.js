// Which layer may import which, and the ESLint rule that holds the code to it.
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

/** @type {Record<string, string[]>} */
export const LAYERS = {
  core: [],
  memory: ["core"],
  subagent: ["core", "memory"],
  service: ["core", "memory", "subagent"],
  chat: ["core", "service"],
  cli: ["core", "service", "chat"],
  api: ["core", "service", "chat"],
  web: [],
};

/** @param {string} path */
const layerOf = (path) => relative(import.meta.dirname, path).split(sep)[0];

/**
 * Why `file` may not import `source`, or undefined if it may.
 * @param {string} file
 * @param {string} source
 * @param {boolean} typesOnly
 */
export function objection(file, source, typesOnly = false) {
  const from = layerOf(file);
  const isPath = source.startsWith(".") || isAbsolute(source);
  const to = isPath ? layerOf(resolve(dirname(file), source)) : undefined;
  if (to === "..") return "This project stands alone, and imports nothing from outside its folder.";
  // The files at the top, and the tests, put the layers together.
  if (!Object.hasOwn(LAYERS, from) || to === from) return undefined;
  if (from === "web") return typesOnly ? undefined : "web runs in a browser: import only types.";
  if (!to)
    return from === "core" && !["zod", "stemmer"].includes(source)
      ? "core is pure: its only packages are zod and stemmer."
      : undefined;
  const allowed = LAYERS[from].join(", ") || "no other layer";
  return LAYERS[from].includes(to)
    ? undefined
    : `${from} may not import ${to}. It may use ${allowed}.`;
}

/** @type {import("eslint").Rule.RuleModule} */
const oneWay = {
  create(context) {
    /** @param {import("eslint").Rule.Node & { source?: { value?: unknown }, importKind?: string }} node */
    function check(node) {
      const source = node.source?.value;
      if (typeof source !== "string") return;
      const message = objection(context.filename, source, node.importKind === "type");
      if (message) context.report({ node, message });
    }
    return {
      "ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration": check,
    };
  },
};

/** @type {import("eslint").Linter.Config} */
export const layerRules = {
  plugins: { layers: { rules: { "one-way": oneWay } } },
  rules: { "layers/one-way": "error" },
};
