import { command } from "../../lib/kit/command.ts";
import { WorkbookError } from "../../lib/kit/errors.ts";
import { listLessons } from "../../lib/kit/notebook.ts";
import { sittingTable, skipList, weeksTable, type Namer } from "../../site/teaching/plan-tables.ts";
import { DAY, DAY_STARTS, LAB } from "../../site/teaching/plans.ts";
import { wholeNumber } from "../lessons/flags.ts";

const HELP = `
Prints a timetable as Markdown, summed from the lessons' minutes.

  npm run class -- plan lab                  two hours
  npm run class -- plan day                  9:00 to 17:00
  npm run class -- plan weeks [--weeks 6]    the whole course
  npm run class -- plan skip                 what to leave out of each lesson`;

const name: Namer = ({ slug }) => slug;

export function plan(): Promise<void> {
  return command(HELP, { weeks: { type: "string", default: "6" } }, ({ values, positionals }) => {
    const [lessons, weeks] = [listLessons(), wholeNumber("--weeks", values.weeks)];
    const plans = new Map([
      ["lab", sittingTable(lessons, LAB, name)],
      ["day", sittingTable(lessons, DAY, name, DAY_STARTS)],
      ["weeks", weeksTable(lessons, weeks, name)],
      ["skip", skipList(lessons, name)],
    ]);
    const chosen = plans.get(positionals.join(" "));
    if (chosen) return console.log(chosen);
    throw new WorkbookError("Name one plan.", `The plans are ${[...plans.keys()].join(", ")}.`);
  });
}
