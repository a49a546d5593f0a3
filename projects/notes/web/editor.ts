// The dialog that edits a note. It loses neither what was typed nor an edit made elsewhere.
import type { Note } from "../core/note.ts";
import { data, field, find, RequestError, say } from "./page.ts";

const dialog = find<HTMLDialogElement>("#editor");
const problem = find(".problem", dialog);
const NAMES = ["title", "body", "tags"] as const;
const LABELS = { title: "Title", body: "Details", tags: "Tags" };
type Name = (typeof NAMES)[number];
type State = "editing" | "discarding" | "conflict" | "deleted";

/** The note as the typing started from it. */
let base: Note;
let theirs: Note;
let state: State = "editing";
let onSaved: () => Promise<void>;

/** As a field would hold it: an input drops line ends, and a textarea has only \n. */
function textOf(note: Note, name: Name): string {
  const copy = field(dialog, name).cloneNode() as HTMLInputElement;
  copy.value = name === "tags" ? note.tags.join(", ") : note[name];
  return copy.value;
}

const typed = (name: Name): string => field(dialog, name).value;
const changed = (): Name[] => NAMES.filter((name) => typed(name) !== textOf(base, name));

function show(next: State): void {
  state = next;
  for (const part of dialog.querySelectorAll<HTMLElement>("[data-state]")) {
    part.hidden = part.dataset.state !== state;
  }
  if (state !== "editing") find(`[data-state="${state}"] button`, dialog).focus();
}

export function openEditor(note: Note, saved: () => Promise<void>): void {
  base = note;
  onSaved = saved;
  for (const name of NAMES) field(dialog, name).value = textOf(note, name);
  find("code", dialog).textContent = note.id;
  say(problem);
  show("editing");
  if (!dialog.open) dialog.showModal();
}

/** Sends only the changed fields. False if the user must first choose between two versions. */
async function patch(version: string): Promise<boolean> {
  const names = changed();
  if (names.length === 0) return true;
  const path = `/api/notes/${base.id}`;
  const changes = Object.fromEntries(names.map((name) => [name, typed(name)]));
  const untag = names.includes("tags") ? base.tags : undefined;
  try {
    await data("PATCH", path, { ...changes, untag, version });
    return true;
  } catch (error) {
    if ((error as RequestError).code !== "conflict") throw error;
  }
  theirs = await data<Note>("GET", path);
  const clashes = names.filter((name) => textOf(theirs, name) !== textOf(base, name));
  if (clashes.length === 0) return patch(theirs.updatedAt);
  const lines = clashes.map((name) => `${LABELS[name]}: ${textOf(theirs, name)}`);
  find("blockquote", dialog).textContent = lines.join("\n");
  show("conflict");
  return false;
}

let isSaving = false;

async function save(write: () => Promise<unknown>): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  say(problem);
  try {
    if (!(await write())) return;
    dialog.close();
    await onSaved();
  } catch (error) {
    if (error instanceof RequestError && error.code === "not_found") show("deleted");
    else say(problem, (error as Error).message);
  } finally {
    isSaving = false;
  }
}

function keepEditing(): void {
  show("editing");
  field(dialog, "body").focus();
}

function leave(event: Event): void {
  event.preventDefault();
  if (state === "discarding") keepEditing();
  else if (changed().length > 0) show("discarding");
  else dialog.close();
}

const actions: Record<string, (event: Event) => unknown> = {
  leave,
  keepEditing,
  discard: () => save(async () => true),
  overwrite: () => save(() => patch(theirs.updatedAt)),
  addAgain() {
    const draft = Object.fromEntries(NAMES.map((name) => [name, typed(name)]));
    return save(() => data("POST", "/api/notes", draft));
  },
};
for (const button of dialog.querySelectorAll<HTMLElement>("[data-action]")) {
  button.onclick = actions[button.dataset.action!];
}

find("form", dialog).onsubmit = (event) => {
  event.preventDefault();
  void save(() => patch(base.updatedAt));
};
// A browser lets a page refuse `cancel` only once in a row, so the key is caught before that.
addEventListener("keydown", (event) => {
  if (dialog.open && event.key === "Escape" && !event.isComposing) leave(event);
});
dialog.oncancel = leave;
addEventListener("beforeunload", (event) => {
  if (dialog.open && changed().length > 0) event.preventDefault();
});
