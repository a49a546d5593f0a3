export { diffText } from "./system/diff.ts";
