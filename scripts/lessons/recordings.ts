// Keeps what a recording run paid for. A model's replies are slow to get, so those of a run that
// failed wait in the cache for the next attempt.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeFileSync } from "atomically";
import { shortHash } from "../../lib/kit/system/hash.ts";
import { recordedIn } from "../../lib/kit/chat/replay/index.ts";
import {
  formatRecording,
  readRecording,
  type Recording,
} from "../../lib/kit/chat/replay/recording.ts";
import { settings } from "../../lib/kit/system/settings.ts";

function draftOf(recording: string): string {
  return join(settings.cacheDir, "draft-recordings", `${shortHash(recording, 16)}.json`);
}

/** Gathers the replies that this run may reuse, and gives the file that holds them. */
export function prepareRecording(recording: string, workspace: string, fresh: boolean): string {
  const reusable = join(workspace, "reusable.json");
  const earlier = fresh ? undefined : readRecording(draftOf(recording)) || readRecording(recording);
  if (earlier) writeFileSync(reusable, formatRecording(earlier));
  return reusable;
}

export function keepRecording(recording: string, workspace: string): void {
  const made = readRecording(recordedIn(workspace));
  if (made?.exchanges.length) writeFileSync(recording, formatRecording(made));
  else rmSync(recording, { force: true });
  rmSync(draftOf(recording), { force: true });
}

export function keepDraft(recording: string, workspace: string): void {
  const made = readRecording(recordedIn(workspace));
  const earlier = readRecording(join(workspace, "reusable.json"));
  if (made) writeFileSync(draftOf(recording), formatRecording(withUnused(made, earlier)));
}

function withUnused(made: Recording, earlier?: Recording): Recording {
  if (earlier?.model !== made.model) return made;
  const used = new Set(made.exchanges.map((exchange) => JSON.stringify(exchange)));
  const unused = earlier.exchanges.filter((exchange) => !used.has(JSON.stringify(exchange)));
  return { ...made, exchanges: [...made.exchanges, ...unused] };
}
