// Raised and lowered text must not join the number before it: 10^4, $450 [2], 101_2, but H2O.

export type Shift = "raised" | "lowered";

/** What to write before and after `text`, which is set above or below the line after `previous`. */
export function marksAround(shift: Shift, text: string, previous: string): [string, string] {
  const end = previous.slice(-30);
  if (shift === "lowered") return [/\d$/.test(end) && /^\d/.test(text) ? "_" : "", ""];
  if (/^(st|nd|rd|th|TM|\[.*|[^\p{L}\p{N}]*)$/u.test(text)) return ["", ""];
  if (!end.trim()) return ["[", "] "];
  if (/(\p{Sc} ?[\d.,]*|[.,;:%”]|\p{L}{4})$/u.test(end)) return [" [", "]"];
  return /^[-−]?[\p{L}\p{N}]+$/u.test(text) ? ["^", ""] : ["^(", ")"];
}

export const marked = (shift: Shift, text: string, previous: string): string =>
  marksAround(shift, text.trim(), previous).join(text.trim());
