// Which slides a lesson has, and in what order.
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import { readExerciseHelp } from "../generate/exercises.ts";
import { partTitle } from "../generate/parts.ts";
import { courseName, renderLogo } from "../render/brand.ts";
import type { PageContext } from "../render/context.ts";
import { html, withCode, type Child } from "../render/html.ts";
import { renderInline } from "../render/markdown.ts";
import { exerciseSlides } from "./exercise.ts";
import { ideaSlide } from "./idea.ts";
import { blocksOf, headingOf, itemsOf, withCurlyQuotes } from "./prose.ts";
import { quizSlide } from "./quiz.ts";
import { renderRoute } from "./route.ts";
import { bullets, notes, type Slide } from "./slide.ts";

const usualMistakes = ({ meta }: Lesson): Child =>
  !!meta.teaching?.mistakes.length && bullets(meta.teaching.mistakes.map(withCode));

function opening(lesson: Lesson, context: PageContext): Slide[] {
  const { number, title, meta, notebook } = lesson;
  const inline = (text: string) => renderInline(text, context);
  const hook = blocksOf(notebook.cells[0]).find(({ kind }) => kind === "paragraph");
  const howToOpen = notes({ "To open": meta.teaching && withCode(meta.teaching.opening) });
  const cover: Slide = {
    kind: "title",
    body: html`<p class="course">${renderLogo(context)}<span>${courseName(context)}</span></p>
      <p class="topic">Part ${meta.part} · ${partTitle(meta.part)} · Lesson ${number}</p>
      <h1>${inline(title)}</h1>
      <p class="summary">${inline(meta.summary)}</p>`,
    aside: renderRoute(lesson, context.site.lessons),
    notes: [
      ...howToOpen,
      ...notes({ "If time is short": meta.teaching && withCode(meta.teaching.skip) }),
    ],
  };
  const question: Slide[] = hook
    ? [
        {
          kind: "hook",
          body: html`<p>${inline(withCurlyQuotes(hook.source))}</p>`,
          notes: howToOpen,
          weight: 4,
        },
      ]
    : [];
  const objectives: Slide = {
    kind: "objectives",
    topic: `${meta.minutes} minutes`,
    title: "What you will learn",
    body: bullets(meta.objectives.map(inline)),
    notes: notes({ "The usual mistakes": usualMistakes(lesson) }),
  };
  return [cover, ...question, objectives];
}

/** Marked cells and exercises, in the notebook's order, each under its section's heading. */
async function middle(
  lesson: Lesson,
  context: PageContext,
  withSolutions: boolean,
): Promise<Slide[]> {
  const help = await readExerciseHelp(lesson);
  if (!withSolutions) for (const each of help.values()) delete each.solution;
  const { cells } = lesson.notebook;
  const mistakes = usualMistakes(lesson);
  let topic = lesson.title;
  let number = 0;
  return cells.flatMap((cell, i) => {
    topic =
      blocksOf(cell)
        .map((block) => headingOf(block, 2))
        .findLast(Boolean) ?? topic;
    const { slide, exercise: id } = cell.metadata.workbook ?? {};
    if (id) {
      const exercise = { id, number: ++number, task: cells[i - 1], starter: cell, mistakes };
      return exerciseSlides({ ...exercise, help: help.get(id) }, context);
    }
    return slide ? [ideaSlide(cell, slide, renderInline(topic, context), context)] : [];
  });
}

function recap(lesson: Lesson, context: PageContext): Slide {
  const blocks = lesson.notebook.cells.flatMap(blocksOf);
  const start = blocks.findIndex((block) => headingOf(block, 2) === "Key points");
  const list = start >= 0 && blocks.slice(start).find(({ kind }) => kind === "list");
  const points = list ? itemsOf(list) : lesson.meta.objectives;
  const next = context.site.lessons.find(({ number }) => number > lesson.number);
  return {
    kind: "recap",
    topic: "Recap",
    title: "Key points",
    body: bullets(
      points.map((point) => renderInline(point, context)),
      { stepped: true },
    ),
    notes: notes({
      "Ask the room": "Before each point appears, have someone give one in their own words.",
      "Next lesson": next && renderInline(`${next.title}. ${next.meta.summary}`, context),
    }),
    weight: 3,
  };
}

export async function outline(
  lesson: Lesson,
  context: PageContext,
  withSolutions: boolean,
): Promise<Slide[]> {
  return [
    ...opening(lesson, context),
    ...(await middle(lesson, context, withSolutions)),
    ...lesson.meta.quiz.map(quizSlide),
    recap(lesson, context),
  ];
}
