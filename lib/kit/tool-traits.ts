export type { Findings, ToolExample, ToolTraits } from "./chat/tool-traits.ts";
export { withFindings } from "./chat/tool-traits.ts";
