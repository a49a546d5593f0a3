export { readableText, titleOf, wholeText } from "./documents/html.ts";
