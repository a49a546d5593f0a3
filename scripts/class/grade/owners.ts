// Whose each file is. A folder or a zip may be one student's, or may hold several students' work.
import { nameIn, platformStudent, slugIn, withoutEnding, type Student } from "./names.ts";

export interface Placed {
  /** The path within the hand-ins. A zip counts as a folder. */
  parts: string[];
  /** For a notebook, the number of its lesson, or "" if that is not known. */
  lesson?: string;
  /** False for a file such as a list of names or a README, which nobody would hand in as work. */
  isWork: boolean;
}

/** Files that are nobody's work are not in the result. */
export function findOwners(files: Placed[], slugs: string[]): Map<Placed, Student> {
  const isNotebook = ({ lesson }: Placed) => lesson !== undefined;
  const nameAt = ({ parts }: Placed, depth: number) => nameIn(parts[depth], slugs);
  const isLoose = ({ parts }: Placed, depth: number) => parts.length === depth + 1;

  /** The name beside the lesson's in a file's own name, as in "02-tools - Ada.ipynb". */
  function signature({ parts }: Placed): string {
    return slugIn(parts.at(-1)!, slugs) ? nameIn(parts.at(-1)!, slugs) : "";
  }

  /** Whether a folder, whose contents are at `depth`, holds several students' work. */
  function isShared(inside: Placed[], depth: number): boolean {
    const notebooks = inside.filter(isNotebook);
    if (notebooks.some(({ parts }) => platformStudent(parts))) return true;
    if (distinct(notebooks.map(signature)) > 1) return true;
    if (notebooks.length < 2) return false;
    const [{ parts }] = notebooks;
    if (notebooks.every((file) => !isLoose(file, depth) && file.parts[depth] === parts[depth])) {
      return isShared(notebooks, depth + 1);
    }
    if (notebooks.some((file) => !isLoose(file, depth) && !nameAt(file, depth))) return false;
    // One lesson under two names.
    return groups(notebooks, ({ lesson }) => lesson!).some(
      (same) => same[0].lesson && distinct(same.map((file) => nameAt(file, depth))) > 1,
    );
  }

  const owners = new Map<Placed, Student>();
  const personal: { name: string; inside: Placed[] }[] = [];

  /** Goes through a folder that is no one student's. `isAll` if it holds all the hand-ins. */
  function divide(inside: Placed[], depth: number, isAll: boolean): void {
    const counted = inside.filter(
      (file) =>
        !isLoose(file, depth) || file.isWork || signature(file) || platformStudent(file.parts),
    );
    const children = groups(counted, ({ parts }) => parts[depth]);
    for (const child of children) {
      const [first] = child;
      const name = nameAt(first, depth);
      if (isLoose(first, depth) || platformStudent(first.parts.slice(0, depth + 1))) {
        const student = { name: name || withoutEnding(first.parts.join("/")) };
        for (const file of child) owners.set(file, platformStudent(file.parts) ?? student);
        continue;
      }
      // Unpacking a download often leaves one folder around everyone's work.
      const isWrapper =
        isAll &&
        children.length === 1 &&
        child.every((file) => !file.isWork || nameAt(file, depth + 1));
      if (isWrapper || !name || isShared(child, depth + 1)) divide(child, depth + 1, isWrapper);
      else personal.push({ name, inside: child });
    }
  }
  divide(files, 0, true);

  const signed = personal.map(({ inside }) => {
    const notebooks = inside.filter(isNotebook);
    return notebooks.length > 0 && notebooks.every(signature) ? notebooks[0] : undefined;
  });
  const fileNames = signed.map((file) => file?.parts.at(-1)!.toLowerCase());
  for (const [i, { name, inside }] of personal.entries()) {
    // "02-tools homework.ipynb" in two students' folders is the name of neither.
    const isOwn = signed[i] && fileNames.filter((other) => other === fileNames[i]).length === 1;
    const student = { name: isOwn ? signature(signed[i]!) : name };
    for (const file of inside) owners.set(file, platformStudent(file.parts) ?? student);
  }
  return owners;
}

const distinct = (names: string[]): number =>
  new Set(names.filter(Boolean).map((name) => name.toLowerCase())).size;

export function groups<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const byKey = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)!.push(item);
  }
  return [...byKey.values()];
}
