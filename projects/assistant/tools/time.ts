import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { withFindings, type ToolTraits } from "../../../lib/kit/chat/tool-traits.ts";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { findPlaces, type Place } from "./places.ts";

const MAX_PLACE_CHARACTERS = 200;
const MAX_OTHER_READINGS = 3;

export const time = tool(
  async ({ place }) => {
    const answer = await timeIn(place, new Date());
    return withFindings(answer, { found: [place], answer });
  },
  {
    name: "time",
    description: "The time and date now.",
    schema: z.object({ place: z.string().describe('a city, country or zone, or "here"') }),
    responseFormat: "content_and_artifact",
    metadata: {
      examples: [
        { question: "What is the date?", with: { place: "here" } },
        { question: "What time is it in Oslo?", with: { place: "Oslo" } },
      ],
    } satisfies ToolTraits,
  },
);

/** A sentence for each place that is named. Where a name has several clocks, it says so. */
export async function timeIn(written: string, now: Date): Promise<string> {
  if (written.length > MAX_PLACE_CHARACTERS) {
    throw new WorkbookError("That name is too long for a place.", "Name one city or zone.");
  }
  const places = await findPlaces(written);
  if (places.length > 0) return describe(places, now);
  // The whole comes first, for the sake of Trinidad and Tobago.
  const parts = written.split(/,? and |; ?/);
  if (parts.length > 1) return (await Promise.all(parts.map((p) => timeIn(p, now)))).join("\n");
  throw new WorkbookError(
    `I know no place called "${written}".`,
    "Name a larger city nearby, its country, or a zone such as Europe/Lisbon or UTC+2.",
  );
}

function describe([first, ...rest]: Place[], now: Date): string {
  const { clock, date, offset } = readClock(first, now);
  const others = firstOfEach(rest, ({ zone }) => zone).map((place) => ({
    ...place,
    ...readClock(place, now),
  }));
  const differing = firstOfEach(others, (other) => other.offset)
    .filter((other) => other.offset !== offset)
    .slice(0, MAX_OTHER_READINGS)
    .map((other) => ` In ${other.label} it is ${other.clock}.`);
  return `It is ${clock} on ${date} in ${first.label} (${offset}).${differing.join("")}`;
}

const firstOfEach = <T>(items: T[], key: (item: T) => string): T[] =>
  items.filter((item, index) => items.findIndex((other) => key(other) === key(item)) === index);

function readClock({ zone, shift }: Place, now: Date) {
  const parts = new Intl.DateTimeFormat("en-GB", {
    ...{ weekday: "long", day: "numeric", month: "long", year: "numeric" },
    ...{ hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
    ...{ timeZone: zone, timeZoneName: "longOffset" },
  } as const).formatToParts(now.getTime() + (shift ?? 0) * 60_000);
  const part = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  return {
    clock: `${part.hour}:${part.minute}`,
    date: `${part.weekday} ${part.day} ${part.month} ${part.year}`,
    offset: `UTC${shift === undefined ? part.timeZoneName.slice(3) || "+00:00" : signed(shift)}`,
  };
}

function signed(minutes: number): string {
  const hoursAndMinutes = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${minutes < 0 ? "-" : "+"}${hoursAndMinutes}`;
}
