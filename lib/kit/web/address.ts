// Which addresses belong to the public internet, and which names the learner has let through.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { portOf } from "../services/network.ts";

/** .test is reserved, so this name can never belong to a real site. */
export const SAMPLE_SITE = "http://almanac.test";

const GLOBAL_V6 = ipaddr.parseCIDR("2000::/3");
/** A network with IPv6 alone reaches IPv4 sites through this prefix (NAT64). */
const TRANSLATED = ipaddr.parseCIDR("64:ff9b::/96");

/** "unicast" is what ipaddr.js calls an address that is in none of IANA's special ranges. */
export function isPublic(address: string): boolean {
  if (!isIP(address) || address.includes("%")) return false;
  const ip = ipaddr.parse(address);
  if (ip.kind() === "ipv4") return ip.range() === "unicast";
  if (ip.match(TRANSLATED)) return isPublic(ip.toByteArray().slice(-4).join("."));
  return ip.match(GLOBAL_V6) && ip.range() === "unicast";
}

/** "wiki.lan" allows that name on every port, and "wiki.lan:8080" on one. There are no wildcards. */
export function isAllowed(url: URL, allow: string[]): boolean {
  const names = [url.hostname, `${url.hostname}:${portOf(url)}`];
  return allow.some((entry) => names.includes(entry.toLowerCase()));
}
