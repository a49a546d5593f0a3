// Where a lesson stands in its part of the course, for the title slide.
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import { html, type Html } from "../render/html.ts";
import { plainText } from "../render/markdown.ts";

const MOST_STOPS = 8;

export function renderRoute(lesson: Lesson, lessons: Lesson[]): Html | undefined {
  const part = lessons.filter(({ meta }) => meta.part === lesson.meta.part);
  if (part.length < 2) return undefined;
  const first = Math.max(0, part.indexOf(lesson) + 1 - MOST_STOPS);
  const stops = part.slice(first, first + MOST_STOPS).map(({ number, title }) => {
    const state = number < lesson.number ? "behind" : number > lesson.number ? "ahead" : "here";
    return html`<li class="${state}">
      <b>${number}</b><span>${plainText(title).split(":")[0]}</span>
    </li>`;
  });
  return html`<ol class="route">
    ${stops}
  </ol>`;
}
