export { labelledQueries, type LabelledQuery } from "./tables/labelled-queries.ts";
