// Module hooks that load .ts files, for a notebook in any folder. tsx would do much of this, but
// it also rereads every package file and its source map, which doubles LangChain's loading time.
import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";

const course = new URL("../../", import.meta.url).href;

/** @type {import("esbuild").TransformOptions} */
export const STRIP_TYPES = { loader: "ts", target: `node${process.versions.node}` };

/** @param {string} url */
const isTypeScript = (url) => url.startsWith("file:") && /\.m?ts$/.test(new URL(url).pathname);

/**
 * As in TypeScript, "./x" and "./x.js" may both mean x.ts.
 * @param {string} specifier
 * @param {string} parent
 */
function withExtension(specifier, parent) {
  const endings = [".ts", ".js", "/index.ts", "/index.js"];
  const guesses = [specifier.replace(/\.(m?)js$/, ".$1ts"), ...endings.map((x) => specifier + x)];
  /** @param {string} guess */
  const exists = (guess) => statSync(new URL(guess, parent), { throwIfNoEntry: false })?.isFile();
  return [specifier, ...guesses].find(exists) ?? specifier;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  let { parentURL = course } = context;
  // A cell has no file, so it names the place to import from itself.
  if (specifier.startsWith("cell:")) {
    [specifier, parentURL] = JSON.parse(decodeURIComponent(specifier.slice("cell:".length)));
  } else if (parentURL.includes("/node_modules/") && !isTypeScript(parentURL)) {
    return next(specifier, context);
  }
  if (/^[./]/.test(specifier)) specifier = withExtension(specifier, parentURL);
  /** @param {string} parent */
  const from = async (parent) => next(specifier, { ...context, parentURL: parent });

  // The course's packages come first: a second copy of LangChain would break `instanceof`.
  const found = /^[@\w][^:]*$/.test(specifier)
    ? await from(`${course}cell.ts`).catch(() => from(parentURL))
    : await from(parentURL);
  return found.url.endsWith(".json") ? { ...found, importAttributes: { type: "json" } } : found;
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  if (!isTypeScript(url)) return next(url, context);
  const { transform } = await import("esbuild");
  const file = new URL(url);
  const sourcefile = decodeURIComponent(file.pathname.split("/").at(-1) ?? "");
  const { code } = await transform(await readFile(file), { ...STRIP_TYPES, sourcefile });
  // Always an ES module, whatever package.json is near, or it would get CommonJS copies of packages.
  return { format: "module", source: code, shortCircuit: true };
}
