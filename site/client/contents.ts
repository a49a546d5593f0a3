/** Marks the section that is being read in the table of contents. */
export function mountContents(contents: HTMLElement): void {
  const links = [...contents.querySelectorAll("a")];
  const headings = links.map((link) =>
    document.getElementById(link.getAttribute("href")!.slice(1))!,
  );
  const mark = () => {
    const line = innerHeight / 3;
    const current = headings.findLastIndex((heading) => heading.getBoundingClientRect().top < line);
    links.forEach((link, i) => link.setAttribute("aria-current", String(i === current)));
  };
  addEventListener("scroll", mark, { passive: true });
}
