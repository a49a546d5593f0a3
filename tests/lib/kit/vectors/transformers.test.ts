import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fetchModel, hasModel } from "../../../../lib/kit/vectors/transformers.ts";

const sandbox = mkdtempSync(join(tmpdir(), "models é-"));
const asked: string[] = [];
let refuses: string | undefined;
const hub = createServer((request, response) => {
  asked.push(request.url);
  response.statusCode = refuses && request.url.endsWith(refuses) ? 404 : 200;
  response.end(request.url);
});
await new Promise((resolve) => hub.listen(0, "127.0.0.1", resolve));
process.env.HF_ENDPOINT = `http://127.0.0.1:${hub.address().port}`;
process.env.WORKBOOK_CACHE = join(sandbox, "cache");

after(() => {
  hub.close();
  rmSync(sandbox, { recursive: true });
});

test("a half-fetched model is not ready, and only its missing files are fetched", async () => {
  const files = ["config.json", "onnx/model.onnx"];
  refuses = "model.onnx";
  await assert.rejects(fetchModel("a/b", files, "EMBED_MODEL"), /a\/b is missing.*npm run setup/);
  assert.equal(hasModel("a/b", files), false);

  [refuses, asked.length] = [undefined, 0];
  const folder = await fetchModel("a/b", files, "EMBED_MODEL");
  await fetchModel("a/b", files, "EMBED_MODEL");
  assert.deepEqual(asked, ["/a/b/resolve/main/onnx/model.onnx"]);
  assert.equal(readFileSync(join(folder, files[1]), "utf8"), asked[0]);
  assert.equal(folder, join(sandbox, "cache", "models", "a", "b"));
});

test("a model in a folder is used where it is, and never looked for on the hub", async () => {
  asked.length = 0;
  writeFileSync(join(sandbox, "config.json"), "{}");
  assert.equal(await fetchModel(sandbox, ["config.json"], "EMBED_MODEL"), sandbox);
  await assert.rejects(
    fetchModel(sandbox, ["x.onnx"], "EMBED_MODEL"),
    /lacks x\.onnx.*EMBED_MODEL/,
  );
  await assert.rejects(fetchModel("../nowhere", ["x.onnx"], "EMBED_MODEL"), /no model folder/);
  assert.deepEqual(asked, []);
});
