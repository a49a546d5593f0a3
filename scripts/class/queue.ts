export interface Place {
  /** Settles when it is this place's turn. */
  turn: Promise<void>;
  /** How many are being served or come first. Zero once its turn has come. */
  ahead(): number;
  /** Gives up the place, whether waiting or being served. */
  leave(): void;
}

export interface Queue {
  join(): Place;
  counts(): { serving: number; waiting: number };
}

/** First come, first served, `slots` at a time. */
export function createQueue(slots: number): Queue {
  const line: (() => void)[] = [];
  const admit = () => line.slice(0, slots).forEach((start) => start());
  return {
    counts: () => ({
      serving: Math.min(line.length, slots),
      waiting: Math.max(line.length - slots, 0),
    }),
    join() {
      const turn = new Promise<void>((start) => line.push(start));
      const mine = line[line.length - 1];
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
