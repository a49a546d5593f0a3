// Writes notes.schema.json. Run it after a change to the stored format.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { StoreFile } from "./format.ts";

const file = join(import.meta.dirname, "notes.schema.json");
writeFileSync(file, `${JSON.stringify(z.toJSONSchema(StoreFile), null, 2)}\n`);
