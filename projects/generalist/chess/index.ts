export { findBoard, type Board } from "./board.ts";
export { readDiagram, type Doubt, type Reading } from "./diagram.ts";
export { bestMove, type BestMove } from "./engine.ts";
export { checkFen, editFen, fenIn, turnIn, type Side } from "./fen.ts";
export { solveChess } from "./solve.ts";
