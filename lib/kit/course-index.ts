export { courseCollection } from "./tables/course-index.ts";
