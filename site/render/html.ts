// Markup by template, with everything escaped unless it is markup already. Runs in browsers too.

/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly markup: string) {}

  toString(): string {
    return this.markup;
  }
}

export type Child = Html | string | number | false | null | undefined | Child[];

// A bare carriage return would reach the DOM as a line feed, and copied text would differ.
export const escape = (text: string): string =>
  text.replace(/[&<>"'\r]/g, (character) => `&#${character.charCodeAt(0)};`);

function toMarkup(child: Child): string {
  if (child instanceof Html) return child.markup;
  if (Array.isArray(child)) return child.map(toMarkup).join("");
  return child === false || child == null ? "" : escape(String(child));
}

/** The template's own indentation is dropped. Attribute values must stand in quotes. */
export const html = (strings: TemplateStringsArray, ...children: Child[]): Html =>
  new Html(strings.map((text, i) => text.replace(/\n\s+/g, "\n") + toMarkup(children[i])).join(""));

/** Only for markup that this site's own code wrote. */
export const trusted = (markup: string): Html => new Html(markup);

/** Plain text in which `backticks` mark code, and nothing else is markup. */
export const withCode = (text: string): Html =>
  html`${text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html`<code>${part}</code>` : part))}`;
