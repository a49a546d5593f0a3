// A reporter for Node's test runner, which loads it without tsx. It writes a TestReport as JSON.
import { relative, resolve } from "node:path";

/** @param {AsyncIterable<any>} events */
export default async function* report(events) {
  /** @type {import("./unit.ts").TestReport} */
  const found = { passed: 0, failed: 0, seconds: {} };
  for await (const { type, data } of events) {
    const isTest = data?.details?.type !== "suite" && !data?.skip && !data?.todo;
    if (type === "test:pass" && isTest) found.passed += 1;
    if (type === "test:fail" && isTest) found.failed += 1;
    // The runner reports each file's process as a test that is named after the file.
    if (type === "test:complete" && resolve(data.name) === data.file) {
      found.seconds[relative(".", data.file)] = data.details.duration_ms / 1000;
    }
  }
  yield JSON.stringify(found);
}
