// What a page's form controls and styles add to its words.
import type { DomNode } from "html-to-text";
import type { Shift } from "./raised.ts";
import { box } from "./symbols.ts";

const NO_VALUE = /^(hidden|password|file|submit|reset|button|image|search|color)$/i;

const optionsOf = ({ name, children = [] }: DomNode): DomNode[] =>
  children.flatMap((one) =>
    one.name === "option" ? one : name === "select" ? optionsOf(one) : [],
  );

/** What a control holds. A list with nothing chosen is most likely a menu. */
export function controlText(node: DomNode, textOf: (node: DomNode) => string): string {
  const { type = "", checked, value = "" } = node.attribs;
  if (node.name === "select") {
    const chosen = optionsOf(node).filter(({ attribs }) => attribs.selected !== undefined);
    return chosen.map((one) => textOf(one).trim()).join(", ");
  }
  if (/^(checkbox|radio)$/i.test(type)) return box(checked !== undefined);
  return NO_VALUE.test(type) ? "" : value;
}

export type Effect = Shift | "struck";

const BY_TAG = new Map<string, Effect>([
  ["sup", "raised"],
  ["sub", "lowered"],
  ["del", "struck"],
  ["s", "struck"],
  ["strike", "struck"],
]);

function effectIn(style = ""): Effect | undefined {
  if (/text-decoration(-line)?\s*:[^;]*line-through/i.test(style)) return "struck";
  if (/vertical-align\s*:\s*super/i.test(style)) return "raised";
  return /vertical-align\s*:\s*sub/i.test(style) ? "lowered" : undefined;
}

/** Word processors export their formatting as classes. Only rules for a single class are followed. */
export function effectsOfClasses(html: string): Map<string, Effect> {
  const effects = new Map<string, Effect>();
  for (const [, sheet] of html.matchAll(/<style[^<>]*>\s*(?:<!--)?([^<]*)/gi)) {
    for (const rule of sheet.split("}")) {
      const [selectors, style] = rule.split("{");
      const effect = effectIn(style);
      for (const selector of effect ? selectors.split(",") : []) {
        const name = /^\w*\.([\w-]+)$/.exec(selector.trim())?.[1];
        if (name) effects.set(name, effect!);
      }
    }
  }
  return effects;
}

export function effectOn(node: DomNode, classes: Map<string, Effect>): Effect | undefined {
  const names: string[] = node.attribs?.class?.split(/\s+/) ?? [];
  const ofClass = names.map((name) => classes.get(name)).find(Boolean);
  return BY_TAG.get(node.name ?? "") ?? effectIn(node.attribs?.style) ?? ofClass;
}
