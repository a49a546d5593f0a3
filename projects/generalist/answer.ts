// The form of a final answer. What code can settle about it is not left to the model.

export const COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split(
  " ",
);

const countIn = (word: string): number =>
  /^\d+$/.test(word) ? Number(word) : COUNTS.indexOf(word.toLowerCase());

function decimalsAskedFor(question: string): number | undefined {
  const places = /\b(\w+) decimal(s| places?)\b/i.exec(question)?.[1];
  if (places && countIn(places) >= 0) return Math.min(countIn(places), 20);
  return /nearest (whole|integer)/i.test(question) ? 0 : undefined;
}

/** Without quotes or a full stop. A number is in digits, without its unit, rounded as asked. */
export function tidyAnswer(written: string, question: string): string {
  const text = written
    .trim()
    .replace(/^["'“](.*)["'”]$/s, "$1")
    .replace(/(?<!\.\w)\.$/, "");
  const wantsNumber = /\bhow (many|much)\b|\bnumber only\b|\bjust the number\b/i.test(question);
  const [, first] = /^\p{Sc}?(-?[\d,.]+|[a-z]+)(?: [a-z ]+)?$/iu.exec(text) ?? [];
  if (/ (hundred|thousand|[mb]illion|dozen|and)\b/i.test(text)) return text;
  if (!first || (first !== text && !wantsNumber)) return text;
  const digits =
    wantsNumber && countIn(first) >= 0 && !/\d/.test(first) ? String(countIn(first)) : first;
  if (!/^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(digits)) return text;
  const plain = digits.replaceAll(",", "");
  const decimals = decimalsAskedFor(question);
  if (decimals === undefined) return wantsNumber ? plain : text;
  // toFixed would round 1.005 down, since the nearest double is just below it.
  const options = {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    useGrouping: false,
  };
  return new Intl.NumberFormat("en", options).format(plain as unknown as number);
}

const wordsOf = (text: string): string =>
  ` ${(
    text
      .toLowerCase()
      .replace(/(?<=\d),(?=\d{3}\b)/g, "")
      .match(/\d+(?:\.\d+)?|[\p{L}\p{M}]+/gu) ?? []
  )
    .map((word) =>
      /^\d+\.\d+$/.test(word) ? Number(word) : COUNTS.includes(word) ? countIn(word) : word,
    )
    .join(" ")} `;

/** Whether a text holds the answer, or each item of a list, as whole words. */
export function isQuoted(answer: string, text: string): boolean {
  const source = wordsOf(text);
  const items = answer.split(/, |;/).map(wordsOf);
  return items.every((item) => item.trim() !== "" && source.includes(item));
}
