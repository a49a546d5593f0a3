// grades.html: where the class got stuck, then each hand-in. One file, with no script.
import { readFileSync } from "node:fs";
import { html, trusted, withCode, type Html } from "../../../site/render/html.ts";
import { studentKey } from "./names.ts";
import { groups } from "./owners.ts";
import { countRight, type Row } from "./rows.ts";
import { STATUSES, type Status } from "./run.ts";
import { firstLine, hardest, summarise, type ExerciseSummary } from "./summary.ts";

type Titles = Record<string, string>;

/** Each heading, and the class that sets its width. */
type Columns = Record<string, string>;
const EXERCISE_COLUMNS: Columns = { Exercise: "", "Stopped here": "narrow", Results: "wide" };
const STUDENT_COLUMNS: Columns = {
  Student: "name",
  Lesson: "",
  Right: "narrow",
  "Still to fix": "",
};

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
  const students = groups(rows, ({ student }) => studentKey(student));
  const ungraded = rows.filter(({ lesson }) => !lesson).length;
  const css = readFileSync(new URL("page.css", import.meta.url), "utf8");
  const exerciseRows = (lesson: string) =>
    html`<tbody>
      ${summaries.filter((it) => it.lesson === lesson).map((it) => exerciseRow(it, titles))}
    </tbody>`;
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>Grades</title>
      ${trusted(`<style>${css}</style>`)}
      <main>
        <p class="quiet">
          ${plural(rows.length, "hand-in")} from ${plural(students.length, "student")}
          ${ungraded > 0 && `· ${ungraded} could not be graded`}
        </p>
        <h1>${headline(summaries, titles)}</h1>
        <p>A person is stopped by the first exercise of a lesson that they did not get right.</p>
        ${lessons.map((it) => section(it, EXERCISE_COLUMNS, exerciseRows(it)))}
        ${section("Hand-ins", STUDENT_COLUMNS, students.map(studentRows))}
      </main>
    </html>`.markup;
}

const section = (title: string, columns: Columns, bodies: Html | Html[]): Html =>
  html`<h2>${title}</h2>
    <div class="scroll" tabindex="0" role="region" aria-label="${title}">
      <table>
        <thead>
          <tr>
            ${Object.entries(columns).map(([name, width]) => html`<th class="${width}">${name}</th>`)}
          </tr>
        </thead>
        ${bodies}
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
    <td data-label="Stopped here">${stopped} of ${people}</td>
    <td>
      <div class="bar">${present.map((it) => chip(it, `${counts[it]} ${it}`, counts[it]))}</div>
      ${common.map(({ text, count }) => html`<small>${count} × ${withCode(text)}</small>`)}
    </td>
  </tr>`;
}

function studentRows(rows: Row[]): Html {
  const { name, id } = rows[0].student;
  const heading = html`<th scope="rowgroup" rowspan="${rows.length}">
    ${name}<small>${id}</small>
  </th>`;
  return html`<tbody>
    ${rows.map(
      (row, i) =>
        html`<tr>
          ${i === 0 && heading}${handInCells(row)}
        </tr>`,
    )}
  </tbody>`;
}

function handInCells(row: Row): Html {
  const marks = Object.entries(row.marks);
  const open = marks.filter(([, { status }]) => status !== "right");
  return html`<td>${row.lesson ?? "–"}<small>${row.file}</small></td>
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
    </td>`;
}
