/** Marks a box that is too narrow for what it holds, so that CSS can show which way it scrolls. */
export function mountOverflow(box: HTMLElement): void {
  function mark(): void {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("overflows", hidden > 1);
    box.classList.toggle("more-left", box.scrollLeft > 1);
    box.classList.toggle("more-right", hidden - box.scrollLeft > 1);
  }
  new ResizeObserver(() => requestAnimationFrame(mark)).observe(box);
  box.addEventListener("scroll", mark, { passive: true });
  document.fonts.addEventListener("loadingdone", mark);
}
