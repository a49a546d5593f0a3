// Conversations and facts on disk, in one import.
export { openMemory, type Database } from "./database.ts";
export { addFact, deleteFact, embeddedFacts, listFacts, replaceFact } from "./fact-table.ts";
export { wasDeleted, type Fact } from "./fact-table.ts";
export { SqliteSaver } from "./sqlite-saver.ts";
