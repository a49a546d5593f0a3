export { saveFile, type SavedFile } from "./system/save-file.ts";
