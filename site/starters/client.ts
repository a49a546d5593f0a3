// Shows one of a starter's files under the list of them. Without this, a link opens the file itself.
export function mountSources(sources: HTMLElement): void {
  const block = sources.querySelector(".block")!;
  sources.addEventListener("click", async (event) => {
    const link = (event.target as Element).closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    sources.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.setAttribute("aria-current", "true");
    const response = await fetch(link.href).catch(() => undefined);
    const text = response?.ok ? await response.text() : "It did not load. Try again.";
    if (!link.hasAttribute("aria-current")) return;
    block.querySelector(".block-bar span")!.textContent = link.textContent;
    block.querySelector("code")!.textContent = text;
    block.parentElement!.hidden = false;
    block.scrollIntoView({ block: "nearest" });
  });
}
