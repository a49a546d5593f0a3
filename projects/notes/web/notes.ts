// The notes page: list, search, add, edit and delete. The search and the tag live in the address.
import type { Note } from "../core/note.ts";
import type { Summary } from "../core/summary.ts";
import type { Page, Stats } from "../service/service.ts";
import { card } from "./card.ts";
import { pendingPath, session } from "./chat-session.ts";
import { openEditor } from "./editor.ts";
import { data, element, field, find, request, say, tinted } from "./page.ts";

const PAGE = 48;
const MAX_TAGS_SHOWN = 30;
const search = find<HTMLInputElement>("#search");
const composer = find<HTMLFormElement>("#composer");
const list = find("#notes");

const address = new URLSearchParams(location.search);
let tag = address.get("tag") ?? "";
let latestLoad = 0;
let drawn = "";
let key = crypto.randomUUID();
search.value = address.get("query") ?? "";

/** Runs `work`, and shows its failure in `place`. What was typed stays where it is. */
async function attempt(work: () => Promise<unknown>, place = find("#problem")): Promise<void> {
  try {
    await work();
    say(place);
  } catch (error) {
    say(place, (error as Error).message);
  }
}

async function load(offset = 0): Promise<void> {
  const thisLoad = ++latestLoad;
  const query = search.value.trim();
  const filters = new URLSearchParams({ ...(query && { query }), ...(tag && { tag }) });
  history.replaceState(null, "", filters.size ? `?${filters}` : "/");
  // A refresh of the same view keeps the pages that were already open.
  const kept = !offset && drawn.startsWith(`${filters} `) ? list.children.length : 0;
  const limit = Math.min(Math.max(PAGE, kept), 1000);
  const [page, stats] = await Promise.all([
    data<Page>("GET", `/api/notes?${filters}&limit=${limit}&offset=${offset}`),
    data<Stats>("GET", "/api/stats"),
  ]);
  // A slow reply must not replace a later one, and an unchanged one must not move the focus.
  const view = `${filters} ${JSON.stringify([page, stats])}`;
  if (thisLoad !== latestLoad || view === drawn) return;
  drawn = view;
  const cards = page.notes.map((note) => card(note, query, { edit, remove, filter }));
  if (offset) list.append(...cards);
  else list.replaceChildren(...cards);
  showTags(stats);
  showTotals(page.total, stats.count, query);
}

function showTags({ tags, count }: Stats): void {
  const hadFocus = find("#tags").contains(document.activeElement);
  const row = (name: string, label: string, total: number): HTMLElement =>
    element(
      "button",
      { ariaPressed: String(name === tag), onclick: () => filter(name === tag ? "" : name) },
      element("span", {}, label),
      element("small", {}, total.toLocaleString()),
    );
  const shown = tags.filter((one, index) => index < MAX_TAGS_SHOWN || one.tag === tag);
  const rows = shown.map((one) => tinted(row(one.tag, one.tag, one.count), one.tag));
  find("#tags").replaceChildren(row("", "All notes", count), ...rows);
  if (hadFocus) find('#tags [aria-pressed="true"]')?.focus();
}

function showTotals(total: number, stored: number, query: string): void {
  const within = tag ? ` in #${tag}` : "";
  find("#heading").textContent = query ? `“${query}”${within}` : tag ? `#${tag}` : "All notes";
  find("#count").textContent = `${total.toLocaleString()} ${total === 1 ? "note" : "notes"}`;
  find("#summarize").hidden = total === 0 || query !== "";
  find("#more").hidden = list.children.length >= total;
  find("#empty").hidden = total > 0;
  find("#empty h2").textContent = stored ? "Nothing matches" : "A clean page";
  find("#empty p").textContent = stored
    ? "Try fewer words, or another tag."
    : "Write your first note above, or tell the chat what to remember.";
  say(find("#summary"));
}

function filter(name: string): void {
  tag = name;
  void attempt(load);
}

async function refreshAround({ id }: Note): Promise<void> {
  await attempt(load);
  (find(`#note-${id} .edit`) ?? find(".note .edit") ?? search).focus({ preventScroll: true });
}

function edit(note: Note): void {
  openEditor(note, () => refreshAround(note));
}

/** The dialog stays open with the reason if the deletion fails. */
function remove(note: Note): void {
  const dialog = find<HTMLDialogElement>("#remover");
  const problem = find(".problem", dialog);
  say(problem);
  find("blockquote", dialog).textContent = note.title;
  find("[data-close]", dialog).onclick = () => dialog.close();
  find("form", dialog).onsubmit = (event) => {
    event.preventDefault();
    void attempt(async () => {
      await data("DELETE", `/api/notes/${note.id}`);
      dialog.close();
      await refreshAround(note);
    }, problem);
  };
  dialog.showModal();
}

// The key changes with the text, so a double click or a retry adds one note.
composer.oninput = () => (key = crypto.randomUUID());
composer.onsubmit = (event) => {
  event.preventDefault();
  const title = field(composer, "title").value;
  const body = field(composer, "body").value;
  const draft = { title, body, tags: tag ? [tag] : [] };
  const sent = key;
  void attempt(async () => {
    const { id } = await data<Note>("POST", "/api/notes", draft, {
      headers: { "idempotency-key": sent },
    });
    if (key === sent) composer.reset();
    search.value = "";
    field(composer, "title").focus();
    await load();
    find(`#note-${id}`)?.classList.add("fresh");
  });
};

find("#summarize").onclick = () =>
  attempt(async () => {
    const place = find("#summary");
    const view = drawn;
    say(place, "Reading your notes…");
    const path = `/api/summary?${new URLSearchParams(tag ? { tag } : {})}`;
    const { text } = await data<Summary>("GET", path).finally(() => say(place));
    if (view === drawn) say(place, text);
  });

find("#more").onclick = () => attempt(() => load(list.children.length));
search.oninput = () => attempt(load);

document.onkeydown = (event) => {
  const typing = (event.target as HTMLElement).closest<HTMLInputElement>("input, textarea");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) typing?.form?.requestSubmit();
  if (event.key === "/" && !typing) {
    event.preventDefault();
    search.focus();
  }
};

// A command or the chat may have changed the notes while you were in another window.
window.onfocus = () => attempt(load);
await attempt(load);

// You may have left the chat before its reply, and its note is then still on the way.
if (session.pending) {
  try {
    await (await request("GET", pendingPath())).text();
    await attempt(load);
  } catch {
    say(find("#problem"), "Your last chat message got no reply. Open Chat to send it again.");
  }
}
