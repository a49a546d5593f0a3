export { WorkbookError, codeOf, messageOf } from "./system/errors.ts";
