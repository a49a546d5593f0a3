// A program of its own: `summariser.ts FOLDER [TAG]` prints one JSON object and ends.
import { failure, success } from "../core/errors.ts";
import { summarize } from "../core/summary.ts";
import { openStore } from "../memory/store.ts";

const [folder, tag] = process.argv.slice(2);

try {
  console.log(JSON.stringify(success(summarize(await openStore(folder).read(), tag))));
} catch (error) {
  console.log(JSON.stringify(failure(error)));
  process.exitCode = 1;
}
