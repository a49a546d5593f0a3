export { originOf, parseCourses, readCourses, type Origin } from "./tables/course-file.ts";
