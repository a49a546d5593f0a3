import { mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { command } from "../../lib/kit/command.ts";
import { WorkbookError } from "../../lib/kit/errors.ts";
import { settings } from "../../lib/kit/settings.ts";

const HELP = `
Usage: npm run bench -- [NAME...] [--json]

Measures on files of its own, and leaves your indexes and notes alone. Without a name, all run
except those that need a chat model.

  recheck   the time to re-check 10,000 unchanged pictures, beside only listing them
  photos    phone-size photos indexed per second, beside a bare loop of Transformers.js calls
  matches   how often search_images finds the right sample, and says that none matches
  passages  how often the handbook's right passage is found, with each way of reranking
  pdf       the time and memory to add a 1,000-page PDF, beside only extracting and embedding it

  notes-search  the time to search 10,000 notes, beside a plain scan of their file
  notes-chat    how often the notes agent does what it is asked (needs a chat model)

  --json    print one object, with each benchmark's figures under its name
`;

const PICTURES = ["recheck", "photos", "matches"] as const;
const NAMES = [...PICTURES, "passages", "pdf", "notes-search", "notes-chat"] as const;

await command(HELP, { json: { type: "boolean" } }, async ({ values, positionals }) => {
  const unknown = positionals.find((name) => !NAMES.some((known) => known === name));
  if (unknown) {
    throw new WorkbookError(`There is no benchmark "${unknown}".`, `Try ${NAMES.join(", ")}.`);
  }
  const { clipName, prepareClip } = await import("../../lib/kit/clip-model.ts");
  const benchmarks = {
    ...(await import("./picture-speed.ts")),
    ...(await import("./picture-matches.ts")),
    ...(await import("./documents.ts")),
    "notes-search": (await import("./notes-search.ts")).notesSearch,
    "notes-chat": (await import("./notes-chat.ts")).notesChat,
  };
  const chosen = NAMES.filter((one) =>
    positionals.length ? positionals.includes(one) : one !== "notes-chat",
  );
  const needsClip = chosen.some((name) => PICTURES.some((one) => one === name));
  if (needsClip) await prepareClip();
  const models = { ...(needsClip && { model: clipName() }), embedder: settings.embedModel };

  const results: Record<string, object> = {
    setting: { ...models, cpu: cpus()[0]?.model, cores: cpus().length },
  };
  for (const name of chosen) {
    console.error(`Running ${name}…`);
    results[name] = await inScratchWorkspace<object>(benchmarks[name]);
  }

  if (values.json) return console.log(JSON.stringify(results));
  for (const [name, figures] of Object.entries(results)) {
    console.log(name);
    for (const [what, value] of Object.entries(figures)) {
      const shown = typeof value === "number" ? Number(value.toFixed(2)) : value;
      console.log(`  ${what.padEnd(24)}${Array.isArray(shown) ? shown.join("; ") : shown}`);
    }
  }
});

/** Gives `work` an empty folder and a workspace of its own, and then removes all that it stored. */
async function inScratchWorkspace<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const { connectChroma } = await import("../../lib/kit/collections.ts");
  const { ensureChroma } = await import("../../lib/kit/services.ts");
  const { workspaceId } = await import("../../lib/kit/workspace-id.ts");
  process.env.CHROMA_URL = await ensureChroma();
  const scratch = await mkdtemp(join(tmpdir(), "workbook-bench-"));
  process.env.WORKSPACE_DIR = join(scratch, "workspace");
  try {
    return await work(join(scratch, "pictures"));
  } finally {
    const [chroma, ours] = [await connectChroma(), await workspaceId()];
    for (const { name, metadata } of await chroma.listCollections({ limit: 10_000 })) {
      if (metadata?.workspace === ours) await chroma.deleteCollection({ name });
    }
    await rm(scratch, { recursive: true, force: true });
  }
}
