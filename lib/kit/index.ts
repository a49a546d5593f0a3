// The plumbing that lessons use, in one import. Nothing heavy loads until it is called.
export { input } from "./system/cell.ts";
export { check, hint, myProgress, solution } from "./lesson/check.ts";
export { todo } from "./lesson/exercise.ts";
export { barChart, progressBar, showMessages, table, textBlock } from "./figures/basic.ts";
export { show, type Figure } from "./figures/figure.ts";
export { drawDot, drawGraph, playRun } from "./figures/graphs.ts";
export { heatMap, thumbnails } from "./figures/pictures.ts";
export { lesson, quiz } from "./lesson/card.ts";
export { connectOllama, connectVisionModel } from "./chat/connection.ts";
export { schemaOptions, wasCutOff, withoutThinking } from "./chat/reply.ts";
export { invokeWithinLimit } from "./chat/step-limit.ts";
export { ensureChroma } from "./services/index.ts";
export { settings } from "./system/settings.ts";
