// Module hooks that load .ts files, for a notebook in any folder. tsx would do much of this, but
// it also rereads every package file and its source map, which doubles LangChain's loading time.
import { readFileSync, statSync } from "node:fs";
import Module, { createRequire } from "node:module";

/** Node 26 deprecates hooks that run on a thread of their own, and Node 20 has no others. */
const ARE_SYNCHRONOUS = parseInt(process.versions.node) >= 26;
const require = createRequire(import.meta.url);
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
export function resolve(specifier, context, next) {
  let { parentURL = course } = context;
  // A cell has no file, so it names the place to import from itself.
  if (specifier.startsWith("cell:")) {
    [specifier, parentURL] = JSON.parse(decodeURIComponent(specifier.slice("cell:".length)));
  } else if (parentURL.includes("/node_modules/") && !isTypeScript(parentURL)) {
    return next(specifier, context);
  } else if ([...context.conditions].includes("require")) {
    return next(specifier, context);
  }
  if (/^[./]/.test(specifier)) specifier = withExtension(specifier, parentURL);
  const fromParent = () => next(specifier, { ...context, parentURL });
  if (!/^[@\w][^:]*$/.test(specifier)) return fromParent();

  // The course's packages come first: a second copy of LangChain would break `instanceof`.
  try {
    const found = next(specifier, { ...context, parentURL: `${course}cell.ts` });
    return found instanceof Promise ? found.catch(fromParent) : found;
  } catch {
    return fromParent();
  }
}

/** @type {import("node:module").LoadHook} */
export function load(url, context, next) {
  if (url.endsWith(".json")) return next(url, { ...context, importAttributes: { type: "json" } });
  if (!isTypeScript(url)) return next(url, context);
  const file = new URL(url);
  const sourcefile = decodeURIComponent(file.pathname.split("/").at(-1) ?? "");
  const esbuild = /** @type {typeof import("esbuild")} */ (require("esbuild"));
  const args = /** @type {const} */ ([readFileSync(file), { ...STRIP_TYPES, sourcefile }]);
  // Always an ES module, whatever package.json is near, or it would get CommonJS copies of packages.
  /** @type {(result: { code: string }) => import("node:module").LoadFnOutput} */
  const asModule = ({ code }) => ({ format: "module", source: code, shortCircuit: true });
  return ARE_SYNCHRONOUS
    ? asModule(esbuild.transformSync(...args))
    : esbuild.transform(...args).then(asModule);
}

export function installHooks() {
  if (ARE_SYNCHRONOUS) Reflect.get(Module, "registerHooks")({ resolve, load });
  else Module.register(import.meta.url);
}
