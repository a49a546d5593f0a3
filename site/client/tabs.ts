import { remember } from "./storage.ts";
import { watchTarget } from "./target.ts";

/** CSS shows the panel that `<html data-os>` names. render/brand.ts sets that before first paint. */
export function mountTabs(container: HTMLElement): void {
  const page = document.documentElement.dataset;
  const tabs = [...container.querySelectorAll<HTMLElement>("[data-tab]")];

  const panelOf = (tab: HTMLElement) =>
    document.getElementById(tab.getAttribute("aria-controls")!)!;
  let isInAddress = false;

  function show(os: string | undefined): void {
    page.os = os;
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", String(tab.dataset.tab === os));
      tab.tabIndex = tab.dataset.tab === os ? 0 : -1;
    }
  }

  function choose(tab: HTMLElement): void {
    show(tab.dataset.tab);
    remember("os", tab.dataset.tab!);
    // Otherwise a reload, or a link that is passed on, would open the tab that was left.
    if (isInAddress) history.replaceState(null, "", `#${panelOf(tab).firstElementChild!.id}`);
    tab.focus();
  }

  /** A link may point into a panel that is not showing. */
  function follow(target: HTMLElement): void {
    const panel = target.closest<HTMLElement>("[data-panel]");
    isInAddress = panel !== null;
    if (!panel) return;
    show(panel.dataset.panel);
    (target === panel.firstElementChild ? container : target).scrollIntoView();
  }

  tabs.forEach((tab, i) => {
    const panel = panelOf(tab);
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-label", tab.textContent.trim());
    tab.addEventListener("click", () => choose(tab));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: i - 1, ArrowRight: i + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      choose(tabs.at(next % tabs.length)!);
    });
  });
  show(page.os);
  watchTarget(follow);
}
