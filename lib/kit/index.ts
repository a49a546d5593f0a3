// The plumbing that lessons use, in one import. Nothing heavy loads until it is called.
export { input } from "./cell.ts";
export { check, hint, myProgress, solution } from "./check.ts";
export { todo } from "./exercise.ts";
export { barChart, progressBar, showMessages, table, textBlock } from "./figures/basic.ts";
export { show, type Figure } from "./figures/figure.ts";
export { drawDot, drawGraph, playRun } from "./figures/graphs.ts";
export { heatMap, thumbnails } from "./figures/pictures.ts";
export { lesson, quiz } from "./lesson.ts";
export { connectOllama } from "./ollama.ts";
export { ensureChroma } from "./services.ts";
export { settings } from "./settings.ts";
