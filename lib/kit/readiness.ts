export { checkReadiness, type Readiness } from "./lesson/readiness.ts";
