export type { Findings } from "./chat/tool-traits.ts";
