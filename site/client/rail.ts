/** Scrolls a long list of lessons or pages, and nothing around it, to the one that is open. */
export function mountRail(rail: HTMLElement): void {
  const current = rail.querySelector("[aria-current]");
  if (!current) return;
  // An observer is called after layout, so measuring in it costs the page nothing.
  const observer = new ResizeObserver(() => {
    if (rail.clientHeight === 0) return;
    observer.disconnect();
    const below = current.getBoundingClientRect().top - rail.getBoundingClientRect().top;
    if (below > rail.clientHeight * 0.7) rail.scrollTop += below - rail.clientHeight / 2;
  });
  observer.observe(rail);
}
