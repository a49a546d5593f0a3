import { remember } from "./storage.ts";

/** The page follows the system until the reader switches. render/brand.ts applies the choice. */
export function mountThemeSwitch(button: HTMLElement): void {
  const page = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (page.theme ? page.theme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", String(isDark()));
  button.addEventListener("click", () => {
    page.theme = isDark() ? "light" : "dark";
    remember("theme", page.theme);
    show();
  });
  system.addEventListener("change", show);
  show();
}
