import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { ollamaDir, ollamaStamp } from "../../../lib/kit/services/programs.ts";
import { showModel } from "../../setup/ollama/api.ts";
import type { Recipe } from "../../setup/ollama/modelfile.ts";
import { downloadRelease, OLLAMA_VERSION } from "../../setup/ollama/release.ts";
import { copyWhole, platform as thisPlatform, type PackManifest } from "../../setup/pack.ts";
import { archiveOnce } from "./archive.ts";

/** Puts the Ollama program for a platform into the pack, and returns its path in it. */
export async function gatherProgram(pack: string, platform: string): Promise<string> {
  const folder = `ollama-${OLLAMA_VERSION}`;
  if (platform !== thisPlatform || !existsSync(ollamaStamp())) {
    return `${folder}/${basename(await downloadRelease(platform, join(pack, folder)))}`;
  }
  // The copy in the cache runs from any folder, and may be far smaller than the release.
  const file = `${folder}/${platform}.tgz`;
  const filter = (name: string) => name !== basename(ollamaStamp());
  await archiveOnce(ollamaDir(), join(pack, file), { filter });
  return file;
}

interface Layer {
  mediaType: string;
  digest: string;
}

/** Copies a model's weights out of Ollama's store, with what is needed to create it again. */
export async function gatherChatModel(
  pack: string,
  baseUrl: string,
  name: string,
): Promise<NonNullable<PackManifest["chatModel"]>> {
  const { modelfile = "" } = await showModel(baseUrl, name);
  const weights = /^FROM (.+)$/m.exec(modelfile)?.[1].trim() ?? "";
  const store = dirname(dirname(weights));
  const manifestFile = join(store, "manifests", ...manifestPath(name));
  if (!existsSync(weights) || !existsSync(manifestFile)) {
    throw new WorkbookError(
      `The files of ${name} cannot be read from here (Ollama keeps them in ${store}).`,
      "Make the pack on the machine that runs Ollama, as a user who may read that folder, or add --no-model.",
    );
  }
  const { config, layers } = JSON.parse(readFileSync(manifestFile, "utf8")) as {
    config: Layer;
    layers: Layer[];
  };
  const blob = ({ digest }: Layer) => join(store, "blobs", digest.replace(":", "-"));
  const ofKind = (...kinds: string[]) =>
    layers.filter(({ mediaType }) => kinds.includes(mediaType.split(".").at(-1) ?? ""));
  const texts = (kind: string) => ofKind(kind).map((layer) => readFileSync(blob(layer), "utf8"));

  const files: string[] = [];
  for (const layer of ofKind("model", "projector")) {
    const file = `chat-model/${layer.digest.slice(7, 19)}.gguf`;
    if (!existsSync(join(pack, file))) await copyWhole(blob(layer), join(pack, file));
    files.push(file);
  }
  const { renderer, parser } = JSON.parse(readFileSync(blob(config), "utf8")) as Recipe;
  const [[template], [system], [parameters = "{}"]] = ["template", "system", "params"].map(texts);
  const recipe = {
    template,
    system,
    license: texts("license"),
    renderer,
    parser,
    parameters: JSON.parse(parameters),
  };
  return { name, files, recipe };
}

/** "qwen3:4b" is short for the host, owner, model and tag that make up its manifest's path. */
function manifestPath(name: string): string[] {
  const [, path, tag = "latest"] = /^(.*?)(?::([^:/]+))?$/.exec(name) ?? [];
  const parts = path.split("/");
  return [
    ...["registry.ollama.ai", "library"].slice(0, Math.max(3 - parts.length, 0)),
    ...parts,
    tag,
  ];
}
