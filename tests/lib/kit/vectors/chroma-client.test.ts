import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { findRunning } from "../../../../lib/kit/services/background.ts";
import { stopChroma } from "../../../../lib/kit/services/index.ts";
import { connectChroma, tryChroma } from "../../../../lib/kit/vectors/chroma-client.ts";
import { CHECKS } from "../../../../scripts/doctor/checks.ts";
import { diagnose } from "../../../../scripts/doctor/diagnose.ts";
import { serve, tempFolder, useEnv } from "../../../scripts/setup/sandbox.ts";

/** What Chroma 1 sent from a full disk. */
const FULL = JSON.stringify({
  error: "InternalError",
  message: "Database error: error returned from database: (code: 13) database or disk is full",
});

/** A server with a good heartbeat, which answers everything else in this way. */
async function useBrokenChroma(t, answer) {
  const CHROMA_URL = await serve(t, (request, reply) =>
    request.url.endsWith("/heartbeat") ? reply.end('{"nanosecond heartbeat":1}') : answer(reply),
  );
  useEnv(t, { CHROMA_URL });
}

test("a call ends when Chroma stalls, before or during its reply", async (t) => {
  for (const stall of [() => {}, (reply) => reply.write("{")]) {
    await useBrokenChroma(t, stall);
    await assert.rejects(tryChroma(0.3), /not answer within 0.3 seconds.*restart the server/);
  }
});

test("doctor is not satisfied by a heartbeat", async (t) => {
  await useBrokenChroma(t, (reply) => reply.writeHead(500).end(FULL));
  const { ok, detail } = await diagnose("Chroma", CHECKS.Chroma);
  assert.deepEqual([ok, detail], [false, "Chroma cannot write, because the disk is full."]);
});

test("our own Chroma is restarted after a full disk, and keeps its records", async (t) => {
  t.after(stopChroma);
  const workspace = tempFolder(t);
  useEnv(t, { CHROMA_URL: undefined, WORKSPACE_DIR: workspace });
  const running = () => findRunning({ name: "Chroma", folder: join(workspace, "chroma") });
  const chroma = await connectChroma();
  const kept = await chroma.createCollection({ name: "kept", embeddingFunction: null });
  await kept.upsert({ ids: ["a"], embeddings: [[1]] });

  const full = t.mock.method(globalThis, "fetch", async () => new Response(FULL, { status: 500 }));
  await assert.rejects(kept.count(), /the disk is full.*try again, which restarts Chroma/);
  full.mock.restore();
  assert.equal(await running(), undefined);

  await tryChroma();
  const left = await (await connectChroma()).listCollections();
  assert.deepEqual(
    left.map(({ name }) => name),
    ["kept"],
  );
  assert.equal(await left[0].count(), 1);
});
