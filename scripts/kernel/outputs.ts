import type { Output } from "../../lib/kit/lesson/notebook.ts";
import type { Received } from "./connection.ts";

/** Outputs that can still be updated, by display id. A later cell may update an earlier one's. */
export type Displays = Map<string, { data: unknown }[]>;

/** Applies one message to a cell's outputs, as a notebook editor does. */
export function collect(outputs: Output[], displays: Displays, { type, content }: Received): void {
  const { transient, ...fields } = content;
  const id = (transient as { display_id?: string } | undefined)?.display_id;
  const last = outputs.at(-1);
  if (type === "update_display_data") {
    for (const shown of displays.get(id ?? "") ?? []) shown.data = content.data;
  } else if (type === "stream" && last?.output_type === "stream" && last.name === content.name) {
    last.text += content.text as string;
  } else if (["stream", "display_data", "execute_result", "error"].includes(type)) {
    const output = { output_type: type, ...fields } as Output & { data: unknown };
    outputs.push(output);
    if (id) displays.set(id, [...(displays.get(id) ?? []), output]);
  }
}
