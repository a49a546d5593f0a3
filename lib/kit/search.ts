export { memoize, memoize as remember } from "./system/memoize.ts";
export { truncate, truncate as clip } from "./system/truncate.ts";
export { checkSearch, ownCutoff, type Match } from "./vectors/search.ts";
