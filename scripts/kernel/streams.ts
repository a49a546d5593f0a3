// Gathers a cell's many small writes into few messages. Jupyter drops output that comes too fast.
import { stripVTControlCharacters } from "node:util";

const GATHER_MS = 30;

export interface Streams {
  write(name: string, text: string): void;
  flush(): void;
}

export function createStreams(publish: (content: { name: string; text: string }) => void): Streams {
  let pending: { name: string; text: string } | undefined;

  function flush(): void {
    if (pending) publish({ ...pending, text: stripVTControlCharacters(pending.text) });
    pending = undefined;
  }

  function write(name: string, text: string): void {
    if (pending?.name !== name) flush();
    if (!pending) setTimeout(flush, GATHER_MS);
    pending = { name, text: (pending?.text ?? "") + text };
  }

  return { write, flush };
}
