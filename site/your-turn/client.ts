// All of "Your turn" that a page loads unasked.
import { recall } from "../client/storage.ts";

export function mountYourTurn(panel: HTMLElement): void {
  // The advice names this site's origin, which the build cannot know.
  const texts = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode as Text;
    text.data = text.data.replace("https://this.site", location.origin);
  }

  const address = panel.querySelector<HTMLInputElement>("[name=address]")!;
  address.defaultValue = recall("ollama-address") ?? address.defaultValue;

  let opened: Promise<() => Promise<void>> | undefined;
  panel.querySelector(".turn-connect")!.addEventListener("submit", (event) => {
    event.preventDefault();
    opened ??= import("./panel.ts").then(({ openPanel }) => openPanel(panel));
    opened
      .then((connect) => connect())
      .catch(() => {
        panel.querySelector(".turn-status")!.textContent = "That did not load. Reload the page.";
      });
  });
}
