// HTML for notebooks. JupyterLab strips <style>, <svg> and var() from a notebook that it has not
// run, so styles are inline, and colours are tints that suit a light and a dark page alike.

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export const escapeAttribute = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => ENTITIES[character]);

/** JupyterLab would typeset "$5 or $6" as mathematics, but not across a tag. */
export const escapeText = (text: string): string =>
  escapeAttribute(text).replace(/[$\\]/g, "<span>$&</span>");

const HUES = {
  grey: "128,134,146",
  blue: "59,120,230",
  green: "26,158,106",
  amber: "222,146,20",
  red: "224,72,72",
};
export type Hue = keyof typeof HUES;

export const tint = (hue: Hue, alpha: number): string => `rgba(${HUES[hue]},${alpha})`;

export const MONO = "font-family:Menlo,Consolas,monospace;font-size:0.92em";
export const WRAP = "white-space:pre-wrap;overflow-wrap:break-word";
export const FAINT = "opacity:0.75;font-size:0.9em";

export const div = (style: string, ...html: string[]): string =>
  `<div${style && ` style="${style}"`}>${html.join("")}</div>`;

export const span = (style: string, text: string): string =>
  `<span style="${style}">${escapeText(text)}</span>`;

export const bold = (text: string): string => `<b>${escapeText(text)}</b>`;

/** VS Code would colour it grey, which is hard to read inside faint text. */
const code = (text: string): string =>
  `<code style="color:inherit">${escapeAttribute(text)}</code>`;

/** Text in which `backticks` mark code. */
export const prose = (text: string): string =>
  text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? code(part) : escapeText(part)))
    .join("");

export const card = (hue: Hue, ...html: string[]): string =>
  div(
    `margin:4px 0;padding:7px 12px;border-left:3px solid ${tint(hue, 1)};border-radius:4px;` +
      `background-color:${tint(hue, 0.1)}`,
    ...html,
  );

export const codeBlock = (text: string): string =>
  div(
    `${MONO};${WRAP};margin:4px 0;padding:10px 12px;border:1px solid ${tint("grey", 0.35)};` +
      "border-radius:6px",
    escapeText(text),
  );

export const details = (summary: string, body: string, style = ""): string =>
  `<details${style && ` style="${style}"`}><summary style="cursor:pointer">${summary}</summary>` +
  `${body}</details>`;

export const image = (src: string, alt: string, style: string): string =>
  `<img src="${escapeAttribute(src)}" alt="${escapeAttribute(alt)}" style="${style}">`;

/** The frame of every figure. */
export const framed = (body: string, caption?: string): string =>
  div(
    "max-width:860px;margin:4px 0;line-height:1.45",
    body,
    caption ? div(`${FAINT};margin-top:6px`, escapeText(caption)) : "",
  );
