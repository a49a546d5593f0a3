export { MAX_CHARACTERS, readEditable, replaceEditable, toText } from "./system/editable-file.ts";
