// A teacher's name. "Dr Okafor", "Ngozi Okafor" and "okafor" all find "Okafor, N".
import type { Details } from "../course.ts";
import { isContent, keysOf, take, wordAt, type Reading } from "./tokens.ts";
import { isPartOfPhrase, occurs, ROLE_NAMES, type Vocabulary } from "./vocabulary.ts";

const HONORIFIC = /^(dr|prof|professor|mr|mrs|ms|mx)$/;

/** The people in a value, each as the keys of a name. A comma may also stand inside one name. */
function peopleIn(value = ""): string[][] {
  return value.split(/[;|/&]| and /).flatMap((part) => {
    const pieces = part.split(",").map(keysOf);
    return pieces.every((keys) => keys.length > 1) ? pieces : [pieces.flat()];
  });
}

/** Each typed word is in the name, or starts with an initial of it. One at least is there whole. */
function isNamed(person: string[], typed: string[]): boolean {
  const agrees = (word: string) =>
    person.some(
      (key) => key === word || (key[0] === word[0] && (key.length === 1 || word.length === 1)),
    );
  return typed.every(agrees) && typed.some((word) => word.length > 1 && person.includes(word));
}

export function readPeople({ tokens, filters, notes }: Reading, vocabulary: Vocabulary): void {
  const columns = vocabulary.columns.filter(({ role }) => role === "teacher");
  const asksForTeacher = tokens.some(({ key }) => ROLE_NAMES.teacher!.includes(key));
  const isCapitalised = (i: number) => /^\p{Lu}/u.test(tokens[i].text);
  const isKnown = (i: number) => columns.some(({ keys }) => keys.has(tokens[i].key));
  let everyone: string[][] | undefined;

  for (let i = 0; i < tokens.length; i++) {
    if (!wordAt(tokens, i) || HONORIFIC.test(tokens[i].word)) continue;
    const hasHonorific = HONORIFIC.test(wordAt(tokens, i - 1));
    const isAnnounced = hasHonorific || (tokens[i - 1]?.word === "by" && asksForTeacher);
    if (tokens[i].isFiller && !(isAnnounced && isCapitalised(i))) continue;

    const runs = [3, 2, 1].map((length) => Array.from({ length }, (_, n) => i + n));
    const run = runs.find((places) => {
      if (!places.every((n) => n === i || isContent(tokens[n])) || !places.some(isKnown))
        return false;
      // In "Okafor neuroscience", the second word is no first name, though it fits an initial.
      if (
        !places.every(
          (n) => isKnown(n) || isCapitalised(n) || !occurs(vocabulary.text, [tokens[n]]),
        )
      )
        return false;
      everyone ??= columns.flatMap(({ values }) => values.flatMap(peopleIn));
      return everyone.some((person) =>
        isNamed(
          person,
          places.map((n) => tokens[n].key),
        ),
      );
    });
    const words = run?.map((n) => tokens[n]) ?? [];
    // "Green" and "Wood" are names, and also topics.
    const isTopic =
      run && (occurs(vocabulary.text, words) || isPartOfPhrase(vocabulary, tokens, i, run.at(-1)!));
    const isMarked =
      isAnnounced || (asksForTeacher && isCapitalised(i) && !occurs(vocabulary.titleText, words));
    const isStranger =
      !run && isAnnounced && isCapitalised(i) && (hasHonorific || columns.length > 0);
    if (!isStranger && (!run || (isTopic && !isMarked))) continue;

    const last = run?.at(-1) ?? (isContent(tokens[i + 1]) && isCapitalised(i + 1) ? i + 1 : i);
    const typed = tokens.slice(i, last + 1).map(({ key }) => key);
    const at = hasHonorific ? i - 1 : i;
    const label = take(tokens, at, last).replace(/['’]s$/, "");
    if (columns.length === 0) {
      notes.push(
        `The catalogue names no teachers, so it cannot tell which are taught by ${label}.`,
      );
      continue;
    }
    const { heading } =
      columns.find(({ keys }) => typed.some((key) => keys.has(key))) ?? columns[0];
    const holds = (row: Details) =>
      columns.some((one) => peopleIn(row[one.heading]).some((person) => isNamed(person, typed)));
    filters.push({ heading, label, at, holds });
  }
}
