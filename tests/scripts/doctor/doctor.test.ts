import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../lib/kit/system/settings.ts";
import { CHECKS, checkSettings } from "../../../scripts/doctor/checks.ts";
import { diagnose, judgeScore } from "../../../scripts/doctor/diagnose.ts";
import { stopServices } from "../../../scripts/services/stop-services.ts";
import { installKernelspec } from "../../../scripts/setup/kernelspec.ts";
import { stubOpenAI } from "../../lib/kit/chat/stub-openai.ts";
import { closedPort, serve, tempFolder, useEnv } from "../setup/sandbox.ts";

test("--json runs a real cell, and gives a fix for exactly the parts that are broken", async (t) => {
  const workspace = tempFolder(t);
  useEnv(t, {
    JUPYTER_DATA_DIR: tempFolder(t),
    WORKSPACE_DIR: workspace,
    OLLAMA_HOST: `127.0.0.1:${await closedPort()}`,
    CHROMA_URL: undefined,
    IMAGES_DIR: join(workspace, "nowhere"),
  });
  installKernelspec();
  const [code, stdout] = await new Promise<any>((resolve) => {
    execFile(
      process.execPath,
      ["scripts/run.mjs", "scripts/doctor/cli.ts", "--json"],
      { cwd: root },
      (error, stdout) => resolve([error?.code, stdout]),
    );
  });
  await stopServices(workspace);
  const findings = JSON.parse(stdout);
  // `npm test` alone does not install JupyterLab.
  const failed = findings
    .filter(({ ok, name }) => !ok && name !== "JupyterLab")
    .map(({ name }) => name);
  assert.deepEqual([code, failed], [1, ["Ollama", "Chat model", "Pictures"]], stdout);
  for (const finding of findings) {
    assert.deepEqual(Object.keys(finding), ["name", "ok", "detail", "fix"]);
    assert.equal(finding.fix === "", finding.ok);
  }
});

test("an old Ollama, a model without tools and a missing kernel are named", async (t) => {
  const answer = {
    version: "0.5.7",
    models: [{ name: "plain:latest" }],
    capabilities: ["completion"],
  };
  useEnv(t, {
    OLLAMA_HOST: await serve(t, (_, reply) => reply.end(JSON.stringify(answer))),
    CHAT_MODEL: "plain",
    JUPYTER_DATA_DIR: tempFolder(t),
  });
  const detail = async (name) => (await diagnose(name, CHECKS[name])).detail;
  assert.match(await detail("Ollama"), /0\.5\.7 is too old/);
  assert.match(await detail("Chat model"), /plain cannot call tools/);
  assert.match(await detail("Kernel"), /No kernel is registered/);
});

test("slips in .env are named", (t) => {
  const file = join(tempFolder(t), ".env");
  writeFileSync(`${file}.txt`, "");
  assert.throws(() => checkSettings(file), /\.env\.txt is not read/);
  writeFileSync(file, "CHAT_MODEL=a\nIMAGE_DIR=b");
  assert.throws(() => checkSettings(file), /sets IMAGE_DIR, which the course does not read/);
});

test("a model that struggles gets a larger one suggested", () => {
  assert.equal(judgeScore({ passed: 6, total: 7, model: "small" }), "small got 6 of 7 right");
  assert.throws(
    () => judgeScore({ passed: 5, total: 7, model: "small" }, 16e9),
    /CHAT_MODEL=qwen3:4b-instruct .*\)\.$/,
  );
  assert.throws(
    () => judgeScore({ passed: 5, total: 7, model: "qwen3:4b-instruct" }, 8e9),
    /qwen3:8b .*may not fit/,
  );
});

test("with CHAT_URL no Ollama is needed, and a server that ignores schemas or tools is named", async (t) => {
  const fits = '{"word":"quince"}';
  const replies = [fits, fits, "Blue.", { finish: "length" }];
  const { url } = await stubOpenAI(t, (body) => (body.response_format ? replies.shift() : "Hi"));
  useEnv(t, { CHAT_URL: url, CHAT_MODEL: undefined, OLLAMA_HOST: `:${await closedPort()}` });
  const check = (name) => diagnose(name, CHECKS[name]);
  assert.ok((await check("Ollama")).ok);
  assert.match(
    (await check("Chat model")).detail,
    /^stub\.gguf at .*follows.*not shown native tools/,
  );
  useEnv(t, { TOOL_CALLS: "native" });
  assert.match((await check("Chat model")).detail, /leaves them out of its prompt/);
  assert.match((await check("Chat model")).detail, /ignored a JSON schema/);
  assert.match((await check("Chat model")).detail, /on thinking/);
});
