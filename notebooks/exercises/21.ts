import { setImmediate as tick } from "node:timers/promises";
import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";
import { makeNote, type Note } from "../../projects/notes/core/note.ts";
import type { Store } from "../../projects/notes/memory/store.ts";

const note = (id: string, title: string, body = ""): Note =>
  makeNote({ title, body }, id, new Date(0));

/** A store in memory, to which someone else adds a note just before each update gets the lock. */
function busyStore(start: Note[]) {
  const state = { notes: start as readonly Note[], updates: 0 };
  const store: Store = {
    folder: "",
    read: async () => state.notes,
    async update(change) {
      state.notes = [...state.notes, note(`late${++state.updates}`, "Just in #job")];
      return (state.notes = change(state.notes));
    },
    describe: async () => ({ file: "", bytes: 0, version: 1 }),
  };
  return { store, state };
}

type Deed = (text: string) => Promise<string>;

export const exercises: Exercises = {
  "21-due": exercise({
    title: "A rule for the core",
    hints: [
      "Write a helper that gives one note's date, or `undefined`. Look in the title and the body.",
      "`/\\bdue:(\\d{4}-\\d\\d-\\d\\d)/.exec(text)?.[1]` finds it.",
      "Dates written this way compare correctly as text. `filter` makes a copy that you may sort.",
    ],
    check(dueBy: (notes: Note[], today: string) => Note[]) {
      const notes = [
        note("rent", "Rent due:2031-03-01"),
        note("photo", "Photo from 2020-05-05"),
        note("tax", "Tax", "Form 7, due:2030-12-31."),
        note("visa", "Visa due:2031-03-02"),
        note("soon", "Tidy up due:soon"),
      ];
      const before = JSON.stringify(notes);
      const cases = {
        "2031-03-01": "tax, rent",
        "2040-01-01": "tax, rent, visa",
        "2030-01-01": "",
      };
      for (const [today, expected] of Object.entries(cases)) {
        const due = dueBy(notes, today);
        expect(Array.isArray(due), "Return an array of notes.");
        expect(JSON.stringify(notes) === before, "You changed `notes`. `sort` works in place.");
        const got = due.map((one) => one?.id).join(", ");
        const given = notes.map(
          ({ id, title, body }) => `${id} is "${`${title} / ${body}`.replace(/ \/ $/, "")}"`,
        );
        expect(
          got === expected,
          `On ${today} I expected [${expected}] and got [${got}], where ${given.join(", ")}.`,
        );
      }
    },
  }),

  "21-rename": exercise({
    title: "A use case for the service",
    hints: [
      "You need one call to `memory.update`, and none to `memory.read`.",
      "Count inside the function that you give to `update`, into a variable outside it. If that function throws, nothing is written.",
      "Make new notes with `{ ...note, tags }`, and drop a repeat with `[...new Set(tags)]`.",
    ],
    async check(rename: (store: Store, from: string, to: string) => Promise<number>) {
      const start = [note("a", "#job #urgent"), note("b", "#jobs"), note("c", "#job #work")];
      const before = JSON.stringify(start);
      const { store, state } = busyStore(start);
      const changed = await rename(store, "job", "work");
      expect(
        state.updates === 1,
        `Call \`update\` once, so that a crash cannot leave half the notes renamed. You called it ${state.updates} times.`,
      );
      expect(
        state.notes.some(({ id }) => id === "late1"),
        "Someone added a note while you waited for the lock, and it is gone. Work on the notes that `update` gives you.",
      );
      expect(
        JSON.stringify(start) === before,
        "Return new notes. The old ones are shared with readers, and must not change.",
      );
      const got = state.notes.map(({ tags }) => tags.toSorted().join("+")).join(", ");
      const expected = "urgent+work, jobs, work, work";
      expect(
        got === expected,
        `Renaming job to work in job+urgent, jobs, job+work, job should give ${expected}. You have ${got}.`,
      );
      expect(
        changed === 3,
        `Three notes changed, one of them added at the last moment. You returned ${changed}.`,
      );
      const code = await rename(store, "absent", "work").then(
        () => "no error",
        (error) => error?.code,
      );
      expect(
        code === "not_found",
        `For a tag that no note has, I expected the code \`not_found\` and got ${code}.`,
      );
    },
  }),

  "21-once": exercise({
    title: "Once, and only once",
    hints: [
      "Keep a `Map` inside `once`, outside the function that you return.",
      "If you store the result, there is a gap while the deed runs. What do you have before the result?",
      "Store the promise at once, and remove it again in a `catch`.",
    ],
    async check(once: (deed: Deed) => (key: string, text: string) => Promise<string>) {
      let runs = 0;
      let isDown = false;
      const send = once(async (text) => {
        const run = ++runs;
        await tick();
        if (isDown) throw new Error("The mail server is down.");
        return `${text} ${run}`;
      });
      expect(typeof send === "function", "Return a function of a key and a text.");
      const inTurn = [await send("a", "hi"), await send("a", "hi")].join(", ");
      expect(
        inTurn === "hi 1, hi 1",
        `Two calls with one key should both give the first result, "hi 1". I got ${inTurn}.`,
      );
      expect(
        (await send("b", "hi")) === "hi 2",
        "A new key is a new request, even with the same text.",
      );
      const together = (await Promise.all([send("c", "hi"), send("c", "hi")])).join(", ");
      expect(
        together === "hi 3, hi 3",
        "A second call arrived while the first was still running, and did not share its result.",
      );
      isDown = true;
      expect(
        await send("d", "hi").then(
          () => false,
          () => true,
        ),
        "When the deed fails, pass its error on.",
      );
      isDown = false;
      const retry = await send("d", "hi").catch(() => "");
      expect(retry === "hi 5", "After a failure, the same key should run the deed again.");
      expect(
        (await once(async () => "other")("a", "hi")) === "other",
        "Each wrapped deed needs its own keys.",
      );
    },
  }),
};
