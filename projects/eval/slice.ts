// Choosing some of a file's cases.
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { BASIC_KINDS, type Case } from "./cases.ts";

export interface Slice {
  /** Only these kinds. In the course's cases, "basic" and "everyday" each stand for several. */
  kinds?: string[];
  /** Leaves out the first few cases of each kind. */
  skip?: number;
  /** Takes only the next few cases of each kind. */
  perKind?: number;
}

/** "No tool", "no-tool" and "no_tool" are one kind, so that none needs quotes in a shell. */
const plain = (kind: string): string =>
  kind
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ");

function kindsNamed(name: string, present: string[]): string[] {
  const same = present.filter((kind) => plain(kind) === plain(name));
  if (same.length > 0) return same;
  const basic = present.filter((kind) => BASIC_KINDS.includes(kind));
  if (basic.length > 0 && plain(name) === "basic") return basic;
  if (basic.length > 0 && plain(name) === "everyday") {
    return present.filter((kind) => !basic.includes(kind));
  }
  throw new WorkbookError(`No case is of the kind "${name}".`, `Use ${present.join(", ")}.`);
}

export function sliceOf(cases: Case[], { kinds, skip = 0, perKind = Infinity }: Slice): Case[] {
  const present = [...new Set(cases.map(({ kind }) => kind))];
  const wanted = new Set(kinds?.flatMap((name) => kindsNamed(name, present)) ?? present);
  const seen = new Map<string, number>();
  const chosen = cases.filter(({ kind }) => {
    const place = (seen.get(kind) ?? 0) + 1;
    seen.set(kind, place);
    return wanted.has(kind) && place > skip && place <= skip + perKind;
  });
  if (chosen.length > 0) return chosen;
  throw new WorkbookError("That leaves no case to run.", "Lower --skip, or name another --kind.");
}
