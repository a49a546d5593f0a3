// The search box. The engine and the index load when it first opens.
import type { Hit, Search } from "./search.ts";

const root = document.documentElement.dataset.root ?? "./";

async function loadSearch(): Promise<Search> {
  const [{ createSearch }, entries] = await Promise.all([
    import("./search.ts"),
    fetch(`${root}search.json`).then((response) => response.json()),
  ]);
  return createSearch(entries);
}

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function renderHit({ url, page, heading, excerpt }: Hit, i: number): HTMLElement {
  const words = excerpt.map((part, n) => (n % 2 ? element("mark", part) : part));
  const where = element("small", page === heading ? "" : page);
  const link = element("a", where, element("b", heading), element("span", ...words));
  return Object.assign(link, { href: root + url, id: `hit-${i}`, role: "option", tabIndex: -1 });
}

export function mountSearch(): void {
  const dialog = document.querySelector<HTMLDialogElement>("dialog.search")!;
  const input = dialog.querySelector("input")!;
  const results = dialog.querySelector("[role=listbox]")!;
  const status = dialog.querySelector("[role=status]")!;
  let loading: Promise<Search> | undefined;
  let selected = 0;

  function select(index: number): void {
    const hits = [...results.children];
    selected = (index + hits.length) % hits.length || 0;
    hits.forEach((hit, i) => hit.setAttribute("aria-selected", String(i === selected)));
    input.setAttribute("aria-expanded", String(hits.length > 0));
    input.setAttribute("aria-activedescendant", hits[selected]?.id ?? "");
    hits[selected]?.scrollIntoView({ block: "nearest" });
  }

  async function update(): Promise<void> {
    try {
      if (!loading) status.textContent = "Loading the index…";
      const search = await (loading ??= loadSearch());
      const query = input.value.trim();
      const hits = search(query);
      results.replaceChildren(...hits.map(renderHit));
      select(0);
      if (hits.length > 0)
        status.textContent = `${hits.length} shown. ↑ ↓ to choose, Enter to open.`;
      else
        status.textContent = query
          ? `Nothing found for “${query}”.`
          : "Searches the lessons, the manual and the code.";
    } catch {
      loading = undefined;
      status.textContent = "The index did not load. Check your connection and reload the page.";
    }
  }

  function open(): void {
    if (!dialog.open) dialog.showModal();
    input.select();
    void update();
  }

  input.addEventListener("input", update);
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key !== "Enter") return select(selected + (event.key === "ArrowDown" ? 1 : -1));
    // A quick typist gets here before the index does.
    if (results.children.length === 0) await update();
    (results.children[selected] as HTMLElement | undefined)?.click();
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target as Element).closest("a")) dialog.close();
  });
  for (const button of document.querySelectorAll("[data-open-search]")) {
    button.addEventListener("click", open);
  }
  addEventListener("keydown", (event) => {
    const isTyping = (event.target as Element).closest("input, textarea, select");
    const withModifier = event.ctrlKey || event.metaKey;
    if (withModifier ? event.key !== "k" : event.key !== "/" || isTyping) return;
    event.preventDefault();
    open();
  });
}
