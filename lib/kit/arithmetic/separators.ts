// A comma between digits may group thousands, separate arguments or mark decimals. Where more
// than one reading is possible, the calculator asks instead of guessing.
import { WorkbookError } from "../system/errors.ts";
import { functions } from "./functions.ts";

const DIGITS_WITH_COMMAS = /(?<![\d.])[\d.]+(?:,[\d.]+)+/g;
// 1,234,567.8 or, as in India, 12,34,567.8.
const GROUPED = /^(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/;
const OTHERWISE_GROUPED = /(?<![\w.])[1-9]\d{0,2}([ '’_])\d{3}(?:\1\d{3})*(?!\d)/g;

/** Removes thousands separators, so that every comma that is left separates arguments. */
export function ungroup(expression: string): string {
  const text = expression.replace(OTHERWISE_GROUPED, (number) => number.replace(/\D/g, ""));
  return text.replace(DIGITS_WITH_COMMAS, (run, at: number) => {
    const { name, ownText } = enclosingCall(text, at);
    const [fewest, most] = functions.get(name)?.arity ?? [1, 1];
    const plain = run.replaceAll(",", "");
    // In max(1,200, 950) the writer's own way of separating arguments is plain to see.
    if (most === 1 || /, /.test(ownText)) {
      if (GROUPED.test(run)) return plain;
      throw new WorkbookError(
        `The comma in ${run} is unclear.`,
        "Write decimals with a point, no separators within a number, and a space between arguments.",
      );
    }
    if (fewest === 2 || !/(^|,)[1-9]\d{0,2},\d{3}(?!\d)/.test(run)) return run;
    throw new WorkbookError(
      `In ${name}(), ${run} could be one number or several.`,
      `Write ${plain} or ${run.replaceAll(",", ", ")}.`,
    );
  });
}

/** The function whose brackets hold a position, and their text without any inner brackets. */
function enclosingCall(text: string, at: number): { name: string; ownText: string } {
  const before = withoutBrackets(text.slice(0, at));
  const [, name = "", start = ""] = /([a-z][a-z\d]*)? *\(([^(]*)$/.exec(before) ?? [];
  return { name, ownText: start + withoutBrackets(text.slice(at)).split(")")[0] };
}

function withoutBrackets(text: string): string {
  const shorter = text.replace(/\([^()]*\)/g, "#");
  return shorter === text ? text : withoutBrackets(shorter);
}
