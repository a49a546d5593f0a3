// Word's styles, and the numbers that it puts before a list's items and numbered headings.
import { numeral } from "../numeral.ts";
import { plainBoxes, symbolIn } from "../symbols.ts";
import { child, childrenOf, valueOf, type Element, type Parts } from "./parts.ts";

/** Gives a style, then the one that it is based on, and so on. */
export type Styles = (id: string | undefined) => Element[];

const byAttribute = (elements: Element[], name: string): Map<string | undefined, Element> =>
  new Map(elements.map((one) => [one.attributes[name], one]));

export function readStyles(parts: Parts): Styles {
  const styles = byAttribute(childrenOf(parts.related("styles")[0], "style"), "styleId");
  return (id) => {
    const chain: Element[] = [];
    let style = id === undefined ? undefined : styles.get(id);
    while (style && !chain.includes(style)) {
      chain.push(style);
      style = styles.get(valueOf(style, "basedOn") ?? "");
    }
    return chain;
  };
}

function spell(count: number, format = ""): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(count).padStart(2, "0");
  const [, size, kind] = /^(lower|upper)(Letter|Roman)$/.exec(format) ?? [];
  const type = kind === "Letter" ? "a" : kind === "Roman" ? "i" : "1";
  // After z, Word counts aa, bb, cc.
  const rounds = type === "a" && count < 800 ? Math.ceil(count / 26) : 1;
  const text = numeral(count - 26 * (rounds - 1), type).repeat(rounds);
  return size === "upper" ? text.toUpperCase() : text;
}

/**
 * Gives a function that counts a paragraph, and returns its number: "" for a bullet, and undefined
 * outside a list. `sources` are the paragraph and its styles.
 */
export function listCounter(
  parts: Parts,
  styles: Styles,
): (sources: Element[]) => string | undefined {
  const [numbering] = parts.related("numbering");
  const lists = byAttribute(childrenOf(numbering, "num"), "numId");
  const patterns = byAttribute(childrenOf(numbering, "abstractNum"), "abstractNumId");
  const patternOf = (id = "") => patterns.get(valueOf(lists.get(id), "abstractNumId") ?? "");
  // Lists with one pattern share their count.
  const counts = new Map<Element, (number | undefined)[]>();
  const restarted = new Set<Element>();

  return (sources) => {
    const stated = (name: string) =>
      sources.map((one) => valueOf(one, "pPr", "numPr", name)).find((value) => value !== undefined);
    const id = stated("numId");
    const [linked] = styles(valueOf(patternOf(id), "numStyleLink"));
    const pattern = patternOf(valueOf(linked, "pPr", "numPr", "numId") ?? id);
    if (!pattern) return;
    const at = (parent: Element | undefined, name: string, depth: number) =>
      childrenOf(parent, name).find(({ attributes }) => Number(attributes.ilvl) === depth);
    const override = (depth: number) => at(lists.get(id), "lvlOverride", depth);
    const levelAt = (depth: number) => child(override(depth), "lvl") ?? at(pattern, "lvl", depth);
    const startAt = (depth: number) =>
      Number(valueOf(override(depth), "startOverride") ?? valueOf(levelAt(depth), "start") ?? 1);
    const styled = childrenOf(pattern, "lvl").find((one) =>
      sources.some(({ attributes }) => (attributes.styleId ?? "") === valueOf(one, "pStyle")),
    );
    const depth = Number(stated("ilvl") ?? styled?.attributes.ilvl ?? 0);
    const level = levelAt(depth);
    if (!level || depth > 8) return "";

    const before = counts.get(pattern) ?? [];
    const restart = child(override(depth), "startOverride");
    const last = restart && !restarted.has(restart) ? undefined : before[depth];
    if (restart) restarted.add(restart);
    const now = Array.from({ length: 9 }, (_, i) => {
      if (i === depth) return last === undefined ? startAt(i) : last + 1;
      if (i < depth) return before[i] ?? startAt(i);
      return depth >= Number(valueOf(levelAt(i), "lvlRestart") ?? i) ? before[i] : undefined;
    });
    counts.set(pattern, now);

    const template = valueOf(level, "lvlText") ?? `%${depth + 1}.`;
    if (valueOf(level, "numFmt") === "bullet") {
      const font = child(level, "rPr", "rFonts")?.attributes.ascii ?? "";
      return /^\[[x ]\]$|^[✓✔✗✘]$/.exec(plainBoxes(symbolIn(font, template || " ")))?.[0] ?? "";
    }
    return template.replace(/%([1-9])/g, (_, place: string) => {
      const i = Number(place) - 1;
      const format = child(level, "isLgl") ? "decimal" : valueOf(levelAt(i), "numFmt");
      return spell(now[i] ?? startAt(i), format);
    });
  };
}
