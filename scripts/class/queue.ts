export interface Place {
  /** Settles when it is this place's turn. */
  turn: Promise<void>;
  /** How many are being served or come first. Zero once its turn has come. */
  ahead(): number;
  /** Gives up the place, whether waiting or being served. */
  leave(): void;
}

export interface Queue {
  join(learner?: string): Place;
  /** How many places this learner holds. */
  heldBy(learner: string): number;
  counts(): { serving: number; waiting: number };
}

interface Entry {
  learner: string;
  /** A learner has one request in each round, and earlier rounds go first. */
  round: number;
  start(): void;
}

/** Learners take turns, `slots` at a time. Each one's own requests keep their order. */
export function createQueue(slots: number): Queue {
  const line: Entry[] = [];
  const admit = () => line.slice(0, slots).forEach(({ start }) => start());
  const placesOf = (learner: string) => line.filter((entry) => entry.learner === learner);
  return {
    counts: () => ({
      serving: Math.min(line.length, slots),
      waiting: Math.max(line.length - slots, 0),
    }),
    heldBy: (learner) => placesOf(learner).length,
    join(learner = "") {
      const before = [...line.slice(0, slots), ...placesOf(learner)];
      const round = Math.max(0, ...before.map((entry) => entry.round)) + 1;
      const mine: Entry = { learner, round, start: () => {} };
      const turn = new Promise<void>((start) => (mine.start = start));
      line.splice(line.findLastIndex((entry) => entry.round <= round) + 1, 0, mine);
      admit();
      return {
        turn,
        ahead: () => (line.indexOf(mine) < slots ? 0 : line.indexOf(mine)),
        leave() {
          if (line.includes(mine)) line.splice(line.indexOf(mine), 1);
          admit();
        },
      };
    },
  };
}
