// From a place as people write it to a time zone. Nothing is guessed: a place is in Node's list of
// zones, in the list of cities, or unknown.
import { WorkbookError } from "../../../lib/kit/system/errors.ts";

export interface Place {
  label: string;
  zone: string;
  /** Minutes to add to the zone's time. Node 20 has no zones such as "+05:30". */
  shift?: number;
}

const plain = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}.'’]/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .replace(/^ ?the /, "")
    .replace(/\bsaint\b/, "st")
    .trim();

const HERE = /^(|here|local|local time|now|today|home|none|(my|current|your) .*)$/;

/** People say EST all year, and mean New York's clock. */
const ZONE_NAMES: [RegExp, string][] = [
  [/^(utc|gmt|zulu)$/, "UTC"],
  [/^(e[sd]?t|(us )?eastern)$/, "America/New_York"],
  [/^(c[sd]?t|(us )?central)$/, "America/Chicago"],
  [/^(m[sd]?t|(us )?mountain)$/, "America/Denver"],
  [/^(p[sd]?t|(us )?pacific)$/, "America/Los_Angeles"],
  [/^(ces?t|central european)$/, "Europe/Paris"],
  [/^(ees?t|eastern european)$/, "Europe/Athens"],
  [/^(bst|england|scotland|wales)$/, "Europe/London"],
  [/^ist$/, "Asia/Kolkata"],
  [/^jst$/, "Asia/Tokyo"],
  [/^kst$/, "Asia/Seoul"],
  [/^ae[sd]?t$/, "Australia/Sydney"],
  [/^nz[sd]?t$/, "Pacific/Auckland"],
];

const ALSO_CALLED = new Map(
  Object.entries({
    ...{ nyc: "new york", "new york city": "new york", la: "los angeles", sf: "san francisco" },
    ...{ dc: "washington dc", washington: "washington dc", bangalore: "bengaluru" },
    ...{ bombay: "mumbai", madras: "chennai", peking: "beijing", rio: "rio de janeiro" },
    ...{ uk: "gb", britain: "gb", "great britain": "gb", uae: "ae", america: "us" },
    ...{ holland: "nl", korea: "kr" },
  }),
);

/** The likeliest reading comes first. Any others are in other zones. */
export async function findPlaces(written: string): Promise<Place[]> {
  const name = plain(written).replace(/ (standard |daylight )?time( ?zone)?$/, "");
  const offset = offsetIn(written.trim());
  if (offset) return [offset];
  if (HERE.test(name)) return [zoneCalled(new Intl.DateTimeFormat().resolvedOptions().timeZone)];
  const spoken = ZONE_NAMES.find(([pattern]) => pattern.test(name))?.[1];
  if (spoken) return [zoneCalled(spoken)];
  const id = written.trim().replaceAll(" ", "_");
  if (id.includes("/") && isZone(id)) return [zoneCalled(id)];
  const cities = await citiesCalled(name);
  if (cities.length > 0) return cities;
  const zones = Intl.supportedValuesOf("timeZone");
  return zones.filter((zone) => plain(zone.split("/").at(-1)!) === name).map(zoneCalled);
}

const zoneCalled = (zone: string): Place => ({ label: zone ?? "UTC", zone: zone ?? "UTC" });

function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

function offsetIn(text: string): Place | undefined {
  const match = /^(?:UTC|GMT)? ?([-+−]) ?(\d{1,2})(?::?([0-5]\d))?$/i.exec(text);
  if (!match) return undefined;
  const [, sign, hours, minutes = "0"] = match;
  const shift = (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes));
  if (shift >= -12 * 60 && shift <= 14 * 60) return { label: "that zone", zone: "UTC", shift };
  throw new WorkbookError(`No zone is at ${text}.`, "Offsets run from UTC-12 to UTC+14.");
}

type Cities = Awaited<ReturnType<typeof loadCities>>;
let loading: Promise<Cities> | undefined;

async function loadCities() {
  const { default: list } = await import("city-timezones");
  const regions = new Intl.DisplayNames("en", { type: "region" });
  return list.cityMapping
    .filter(({ timezone }) => timezone)
    .sort((a, b) => b.pop - a.pop)
    .map(({ city, city_ascii, province, state_ansi, country, iso2, iso3, timezone }) => {
      const today = /^[A-Z]{2}$/.test(iso2) ? regions.of(iso2) : undefined;
      const region = state_ansi && !city.includes(",") ? province : (today ?? country);
      return {
        place: { label: region === city ? city : `${city}, ${region}`, zone: timezone },
        names: [city, city_ascii].map(plain),
        countries: [country, today, iso2, iso3].map((name) => plain(String(name ?? ""))),
        provinces: [province, state_ansi].map((name) => plain(name ?? "")),
      };
    });
}

/** A country, a city, a province, or a city and where it is, as in "Portland, Maine". */
async function citiesCalled(written: string): Promise<Place[]> {
  const cities = await (loading ??= loadCities());
  const usual = (name: string) => ALSO_CALLED.get(name) ?? name;
  const name = usual(written);
  const inCountry = cities.filter(({ countries }) => countries.includes(name));
  const named = cities.filter(({ names }) => names.includes(name));
  const inProvince = cities.filter(({ provinces }) => provinces[0] === name);
  // By size: "Mexico" is not the town in Missouri, and "Georgia" gives the country and the state.
  let found = cities.filter((city) => named.includes(city) || inProvince[0] === city);
  if (inCountry.length > 0) found = [...inCountry, ...inProvince.slice(0, 1)];
  else if (named.length === 0) found = inProvince;

  const words = name.split(" ");
  for (let count = words.length - 1; count > 0 && found.length === 0; count--) {
    const city = usual(words.slice(0, count).join(" "));
    const within = words.slice(count).join(" ");
    found = cities.filter(({ names, countries, provinces }) => {
      if (!names.includes(city)) return false;
      const both = provinces.flatMap((province) => countries.map((c) => `${province} ${c}`));
      const areas = [...provinces, ...countries, ...both];
      const inBritain = /^(england|scotland|wales)$/.test(within) && countries.includes("gb");
      return inBritain || areas.includes(within) || areas.includes(usual(within));
    });
  }
  return found.map(({ place }) => place).filter(({ zone }) => isKnown(zone));
}

const known = new Map<string, boolean>();

/** The list of cities may name a zone that is newer than this Node. */
function isKnown(zone: string): boolean {
  if (!known.has(zone)) known.set(zone, isZone(zone));
  return known.get(zone)!;
}
