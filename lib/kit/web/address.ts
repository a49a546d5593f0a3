// Which addresses belong to the public internet, and which names the learner has let through.
import { BlockList, isIP } from "node:net";
import { portOf } from "../services/network.ts";

/** .test is reserved, so this name can never belong to a real site. */
export const SAMPLE_SITE = "http://almanac.test";

function blocks(family: "ipv4" | "ipv6", ranges: string): BlockList {
  const list = new BlockList();
  for (const range of ranges.trim().split(/\s+/)) {
    const [start, bits] = range.split("/");
    list.addSubnet(start, Number(bits), family);
  }
  return list;
}

/** This machine, private and carrier networks, link-local, examples, multicast and reserved. */
const SPECIAL_V4 = blocks(
  "ipv4",
  `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
   192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24
   224.0.0.0/3`,
);

const GLOBAL_V6 = blocks("ipv6", "2000::/3");
/** Examples, and the tunnels that carry an IPv4 address inside. */
const SPECIAL_V6 = blocks("ipv6", "2001::/23 2001:db8::/32 2002::/16 3fff::/20");

/** A network with IPv6 alone reaches IPv4 sites through this prefix (NAT64). */
const TRANSLATED = /^\[64:ff9b::(?:([\da-f]{1,4}):)?([\da-f]{1,4})\]$/;

export function isPublic(address: string): boolean {
  if (isIP(address) === 4) return !SPECIAL_V4.check(address, "ipv4");
  if (isIP(address) !== 6 || address.includes("%")) return false;
  const inside = TRANSLATED.exec(new URL(`http://[${address}]`).hostname);
  if (inside) {
    const halves = [inside[1] ?? "0", inside[2]].map((half) => parseInt(half, 16));
    return isPublic(halves.flatMap((half) => [half >> 8, half & 255]).join("."));
  }
  return GLOBAL_V6.check(address, "ipv6") && !SPECIAL_V6.check(address, "ipv6");
}

/** "wiki.lan" allows that name on every port, and "wiki.lan:8080" on one. There are no wildcards. */
export function isAllowed(url: URL, allow: string[]): boolean {
  const names = [url.hostname, `${url.hostname}:${portOf(url)}`];
  return allow.some((entry) => names.includes(entry.toLowerCase()));
}
