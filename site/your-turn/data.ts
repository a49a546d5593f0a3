import type { Course } from "../../lib/ranking.ts";

/** What the build works out for the browser, which fetches it when the reader connects. */
export interface TurnData {
  /** The agent's graph, drawn. Graphviz would be a large download. */
  svg: string;
  alt: string;
  courses: Course[];
  /** What the rows are, as a plural noun. */
  subject: string;
  /** The course's models, best first. */
  preferred: string[];
}
