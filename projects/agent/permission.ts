export { fileNamesIn } from "../../lib/kit/system/file-name.ts";
export { maySave } from "../../lib/kit/system/save-permission.ts";
