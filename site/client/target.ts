/** Calls `show` with the element that the address points to: now, and whenever a link is followed. */
export function watchTarget(show: (target: HTMLElement) => void): void {
  function follow(): void {
    // `:target` would miss an address that was set with `history.replaceState`.
    const id = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id")!;
    const target = document.getElementById(id);
    if (target) show(target);
  }
  addEventListener("hashchange", follow);
  // A link to the present address changes no hash.
  addEventListener("click", ({ target }) => {
    if ((target as Element).closest("a")?.href === location.href) follow();
  });
  follow();
}

/** A link or a search hit may point at a fold, or into one. */
export function openFolds(target: Element): void {
  const fold = target.closest("details");
  if (!fold) return;
  fold.open = true;
  openFolds(fold.parentElement!);
}
