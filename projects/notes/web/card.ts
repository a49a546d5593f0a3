// One note, as the list shows it.
import type { Note } from "../core/note.ts";
import { element, tinted } from "./page.ts";

export interface CardActions {
  edit(note: Note): void;
  remove(note: Note): void;
  filter(tag: string): void;
}

/** The text, with the words that were searched for marked. */
function marked(text: string, query: string): (Node | string)[] {
  const words = query.match(/[\p{L}\p{N}]{2,}/gu);
  if (!words) return [text];
  const parts = text.split(new RegExp(`(?<![\\p{L}\\p{N}])(${words.join("|")})`, "iu"));
  return parts.map((part, index) => (index % 2 ? element("mark", {}, part) : part));
}

function when(iso: string): string {
  const date = new Date(iso);
  const now = new Date();
  if (date.toDateString() === now.toDateString()) {
    return date.toLocaleTimeString([], { timeStyle: "short" });
  }
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString([], { day: "numeric", month: "short", year });
}

/** Tags at the end of a title are left to their chips. */
function shortTitle({ title, tags }: Note): string {
  const words = title.split(" ");
  const isTag = (word = ""): boolean =>
    word[0] === "#" && tags.includes(word.slice(1).toLowerCase());
  while (words.length > 1 && isTag(words.at(-1))) words.pop();
  return words.join(" ");
}

export function card(note: Note, query: string, actions: CardActions): HTMLLIElement {
  const title = shortTitle(note);
  const chips = note.tags.map((tag) =>
    tinted(
      element("button", { className: "chip", onclick: () => actions.filter(tag) }, `#${tag}`),
      tag,
    ),
  );
  const action = (label: string, act: (note: Note) => void): HTMLElement =>
    element(
      "button",
      {
        className: `quiet ${label.toLowerCase()}`,
        ariaLabel: `${label} ${title}`,
        onclick: () => act(note),
      },
      label,
    );
  return element(
    "li",
    { className: "card note", id: `note-${note.id}`, ondblclick: () => actions.edit(note) },
    element("h2", { dir: "auto" }, ...marked(title, query)),
    note.body !== "" && element("p", { dir: "auto" }, ...marked(note.body, query)),
    chips.length > 0 && element("div", { className: "chips" }, ...chips),
    element(
      "footer",
      {},
      element(
        "time",
        { dateTime: note.updatedAt, title: new Date(note.updatedAt).toLocaleString() },
        when(note.updatedAt),
      ),
      action("Edit", actions.edit),
      action("Delete", actions.remove),
    ),
  );
}
