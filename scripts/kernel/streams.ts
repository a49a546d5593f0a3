// Gathers a cell's many small writes into few messages. Jupyter drops output that comes too fast.
import { stripVTControlCharacters } from "node:util";

const GATHER_MS = 30;
const MAX_CHARACTERS = 1_000_000;
const TOO_MUCH = "\nThis cell printed over a million characters. The rest is not shown.\n";

export interface Streams {
  write(name: string, text: string): void;
  flush(): void;
}

export function createStreams(publish: (content: { name: string; text: string }) => void): Streams {
  let pending: { name: string; text: string } | undefined;
  let room = MAX_CHARACTERS;

  function flush(): void {
    if (pending) publish({ ...pending, text: stripVTControlCharacters(pending.text) });
    pending = undefined;
  }

  function write(name: string, text: string): void {
    if (room < 0) return;
    if (pending?.name !== name) flush();
    if (!pending) setTimeout(flush, GATHER_MS);
    pending = { name, text: (pending?.text ?? "") + text.slice(0, room) };
    room -= text.length;
    if (room >= 0) return;
    flush();
    publish({ name: "stderr", text: TOO_MUCH });
  }

  return { write, flush };
}
