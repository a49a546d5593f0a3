// How a cell's result, and anything that it logs, is written out.
import { inspect, type InspectOptions } from "node:util";
import type { MimeBundle } from "./messages.ts";

const DISPLAY = Symbol.for("Jupyter.display");
const LAYOUT: InspectOptions = { depth: 4, breakLength: 88, colors: false };

export async function present(value: unknown): Promise<MimeBundle | undefined> {
  if (value === undefined) return undefined;
  const display = (value as { [DISPLAY]?: () => unknown } | null)?.[DISPLAY];
  if (typeof display === "function") return asJson(await display.call(value));
  return { "text/plain": typeof value === "string" ? value : inspect(value, LAYOUT) };
}

/** Fails here, in the cell, if a bundle cannot be sent. */
export function asJson(bundle: unknown): MimeBundle | undefined {
  return bundle == null ? undefined : JSON.parse(JSON.stringify(bundle));
}

const MESSAGE_FIELDS = ["content", "name", "tool_calls", "invalid_tool_calls", "tool_call_id"];

/** LangChain prints a message as some forty lines of bookkeeping. This keeps what was said. */
export function shortenMessages(prototype: object): void {
  Object.defineProperty(prototype, inspect.custom, {
    configurable: true,
    value(this: Record<string, unknown>, depth: number, options: InspectOptions): string {
      const said = MESSAGE_FIELDS.map((field) => [field, this[field]] as const).filter(
        ([field, value]) => field === "content" || (value as string | unknown[])?.length > 0,
      );
      const fields = inspect(Object.fromEntries(said), { ...options, depth: Math.max(depth, 4) });
      return `${this.constructor.name} ${fields}`;
    },
  });
}
