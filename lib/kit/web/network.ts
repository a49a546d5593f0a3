// What the WEB setting lets a fetch reach: nothing, the sample site alone, or the internet.
import { lookup } from "node:dns/promises";
import { WorkbookError } from "../system/errors.ts";
import { settings } from "../system/settings.ts";
import { SAMPLE_SITE } from "./address.ts";

/** Where a name leads. `port` replaces the URL's, for a server that took any free port. */
export type Resolver = (hostname: string) => Promise<{ address: string; port?: number }[]>;

export function checkWebIsOn(): void {
  if (settings.web !== "off") return;
  const fix = "To switch it on, set WEB in .env to sample, wikipedia or searxng.";
  throw new WorkbookError("The web is off.", fix);
}

export function currentNetwork(): { resolver: Resolver; allow: string[] } {
  checkWebIsOn();
  if (settings.web === "sample") return { resolver: sample, allow: [new URL(SAMPLE_SITE).host] };
  return { resolver: (hostname) => lookup(hostname, { all: true }), allow: settings.webAllow };
}

let sampleSite: Promise<{ port: number }> | undefined;

const sample: Resolver = async (hostname) => {
  if (hostname !== new URL(SAMPLE_SITE).hostname) {
    throw new WorkbookError(
      `${hostname} is out of reach: with WEB=sample the only site is ${SAMPLE_SITE}.`,
      "Search for the page, or set WEB to wikipedia or searxng for the real web.",
    );
  }
  sampleSite ??= import("./sample-site.ts").then(({ serveSampleSite }) => serveSampleSite());
  return [{ address: "127.0.0.1", port: (await sampleSite).port }];
};
