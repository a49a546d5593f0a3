import { spawn } from "node:child_process";
import { findOnPath } from "../../lib/kit/services/programs.ts";

function opener(): string[] | undefined {
  const { BROWSER, WSL_DISTRO_NAME, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (BROWSER) return BROWSER === "none" ? undefined : [BROWSER]; // Dev containers set it.
  if (process.platform === "darwin") return ["open"];
  if (process.platform === "win32" || (WSL_DISTRO_NAME && findOnPath("rundll32.exe"))) {
    return ["rundll32.exe", "url.dll,FileProtocolHandler"];
  }
  return DISPLAY || WAYLAND_DISPLAY ? ["xdg-open"] : undefined;
}

/** Tries to. The caller has printed the address, for when there is no browser to open. */
export function openInBrowser(url: string): void {
  const [program, ...args] = opener() ?? [];
  if (!program) return;
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
