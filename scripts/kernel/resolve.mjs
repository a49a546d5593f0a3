// A module hook that makes imports work from a notebook in any folder.
const course = new URL("../../", import.meta.url).href;

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  let { parentURL = course } = context;
  // A cell has no file, so it names the place to import from itself.
  if (specifier.startsWith("cell:")) {
    [specifier, parentURL] = JSON.parse(decodeURIComponent(specifier.slice("cell:".length)));
  }
  /** @param {string} parent */
  const from = async (parent) => next(specifier, { ...context, parentURL: parent });
  if (parentURL.includes("/node_modules/")) return from(parentURL);

  // The course's packages come first: a second copy of LangChain would break `instanceof`.
  const found = /^[@\w][^:]*$/.test(specifier)
    ? await from(`${course}cell.ts`).catch(() => from(parentURL))
    : await from(parentURL);
  // For the same reason a learner's .ts file is an ES module, whatever package.json is near it.
  return found.url.endsWith(".ts") ? { ...found, format: "module" } : found;
}
