export type { Findings, ToolExample, ToolTraits } from "./chat/tool-traits.ts";
