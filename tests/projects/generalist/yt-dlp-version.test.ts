import assert from "node:assert/strict";
import { test } from "node:test";
import { versionProblem } from "../../../projects/generalist/media/download.ts";

test("the Python or the Node that keeps yt-dlp from YouTube is named", () => {
  assert.match(versionProblem("2025.10.14", "24.1.0"), /too old.*Python 3\.10/);
  assert.match(versionProblem("2026.06.09", "20.19.0"), /needs Node 22 .* this is 20\.19\.0/);
  assert.equal(versionProblem("2026.03.17", "20.19.0"), undefined);
  assert.equal(versionProblem("2026.06.09", "22.12.0"), undefined);
});
