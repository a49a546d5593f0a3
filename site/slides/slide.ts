// A slide as it is written at build time. It may hold any amount: client/fit.ts sizes and splits it.
import { html, trusted, type Child, type Html } from "../render/html.ts";

export type SlideKind =
  "title" | "hook" | "objectives" | "idea" | "exercise" | "hints" | "solution" | "quiz" | "recap";

export interface Note {
  label: string;
  text: Child;
}

export interface Slide {
  kind: SlideKind;
  /** The small line above the title. */
  topic?: Child;
  title?: Child;
  /**
   * Each press of "next" is a step. An element with `data-appear="2"` is hidden before step 2, and
   * one with `data-lit="1 3"` is highlighted in steps 1 and 3.
   */
  body: Child;
  /** Stands beside the body, and is neither resized nor split. */
  aside?: Child;
  notes?: Note[];
  /** Its share of the lesson's minutes, beside other slides. The default is 1. */
  weight?: number;
  /** The exercise whose countdown it shows. */
  timer?: string;
  /** The chat model of its output, where that may differ from the lesson's. */
  model?: string;
}

/** Notes without those that have nothing to say. */
export const notes = (written: Record<string, Child>): Note[] =>
  Object.entries(written).flatMap(([label, text]) => (text ? [{ label, text }] : []));

export const bullets = (items: Child[], options: { stepped?: boolean } = {}): Html =>
  html`<ul class="points">
    ${items.map((item, i) => html`<li data-number="${i + 1}" ${options.stepped && html`data-appear="${i}"`}>${item}</li>`)}
  </ul>`;

/** A deck may travel as one file, where a link into the site would be dead. */
export const withoutLinks = ({ markup }: Html): Html =>
  trusted(markup.replace(/<a [^>]*>|<\/a>/g, ""));
