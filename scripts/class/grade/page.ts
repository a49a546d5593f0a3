// grades.html: where the class got stuck, then each hand-in. One file, with no script.
import { readFileSync } from "node:fs";
import { html, trusted, withCode, type Html } from "../../../site/render/html.ts";
import { countRight, type Row } from "./rows.ts";
import { STATUSES, type Status } from "./run.ts";
import { firstLine, hardest, summarise, type ExerciseSummary } from "./summary.ts";

type Titles = Record<string, string>;

export const plural = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

export function headline(summaries: ExerciseSummary[], titles: Titles): string {
  const [worst, ...tied] = hardest(summaries);
  if (summaries.length === 0) return "No hand-in could be graded";
  if (!worst) return "Every graded exercise is right";
  const names = [worst, ...tied].slice(0, 3).map(({ id }) => `“${titles[id] ?? id}”`);
  if (tied.length > 2) names.push(`${tied.length - 2} more`);
  const list = new Intl.ListFormat("en-GB").format(names);
  const count = tied.length ? `${worst.stopped} each` : `${worst.stopped} of ${worst.people}`;
  return `${list} stopped the most people: ${count}`;
}

export function toPage(rows: Row[], titles: Titles): string {
  const summaries = summarise(rows);
  const lessons = [...new Set(summaries.map(({ lesson }) => lesson))];
  const students = new Set(rows.map(({ student }) => JSON.stringify(student))).size;
  const ungraded = rows.filter(({ lesson }) => !lesson).length;
  const css = readFileSync(new URL("page.css", import.meta.url), "utf8");
  const exerciseRows = (lesson: string) =>
    summaries.filter((it) => it.lesson === lesson).map((it) => exerciseRow(it, titles));
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>Grades</title>
      ${trusted(`<style>${css}</style>`)}
      <main>
        <p class="quiet">
          ${plural(rows.length, "hand-in")} from ${plural(students, "student")}
          ${ungraded > 0 && `· ${ungraded} could not be graded`}
        </p>
        <h1>${headline(summaries, titles)}</h1>
        <p>A person is stopped by the first exercise of a lesson that they did not get right.</p>
        ${lessons.map((it) => section(it, ["Exercise", "Stopped here", "Results"], exerciseRows(it)))}
        ${section("Hand-ins", ["Student", "Right", "Still to mend"], rows.map(handInRow))}
      </main>
    </html>`.markup;
}

const section = (title: string, [first, second, third]: string[], rows: Html[]): Html =>
  html`<h2>${title}</h2>
    <div class="scroll" tabindex="0" role="region" aria-label="${title}">
      <table>
        <thead>
          <tr>
            <th>${first}</th>
            <th class="narrow">${second}</th>
            <th class="wide">${third}</th>
          </tr>
        </thead>
        <tbody>
          ${rows}
        </tbody>
      </table>
    </div>`;

function chip(status: Status, text: string, share = 0): Html {
  const name = status.replace(" ", "-");
  const style = `background: var(--${name}); flex: ${share} 0 0`;
  return html`<span class="mark ${name}" style="${style}">${text}</span>`;
}

function exerciseRow({ id, people, counts, stopped, reasons }: ExerciseSummary, titles: Titles) {
  const present = STATUSES.filter((status) => counts[status] > 0);
  const common = reasons.slice(0, 3);
  return html`<tr>
    <th scope="row">${withCode(titles[id] ?? id)}<small>${id}</small></th>
    <td>${stopped} of ${people}</td>
    <td>
      <div class="bar">${present.map((it) => chip(it, `${counts[it]} ${it}`, counts[it]))}</div>
      ${common.map(({ text, count }) => html`<small>${count} × ${withCode(text)}</small>`)}
    </td>
  </tr>`;
}

function handInRow(row: Row): Html {
  const marks = Object.entries(row.marks);
  const open = marks.filter(([, { status }]) => status !== "right");
  return html`<tr>
    <th scope="row">${row.student.name}<small>${row.file}</small></th>
    <td>${row.lesson ? `${countRight(row)} of ${marks.length}` : "Not graded"}</td>
    <td>
      ${open.map(
        ([id, { status, reason }]) =>
          html`<details>
            <summary>${id} ${chip(status, status)}</summary>
            <small>${withCode(firstLine(reason))}</small>
          </details>`,
      )}
      ${row.notes.map((note) => html`<small>${note}</small>`)}
    </td>
  </tr>`;
}
