import MarkdownIt, { type Env, type Token } from "markdown-it";
import { renderCode } from "./code.ts";
import { addHeading, type PageContext } from "./context.ts";
import { escape, html, trusted, type Html } from "./html.ts";
import { isExternal, resolveLink, resolvePicture } from "./links.ts";

type Rendering = { context: PageContext; shift: number; linked?: boolean };
const renderingOf = (env: Env | undefined) => env as Rendering;

const markdown = MarkdownIt({ html: true });
const { rules } = markdown.renderer;

/** A few tags without attributes pass. Any other markup is shown as the text that it is. */
rules.html_inline = rules.html_block = (tokens, i) =>
  tokens[i].content
    .replace(/<!--.*?-->/gs, "")
    .split(/(<\/?(?:kbd|br|sub|sup|details|summary) ?\/?>)/)
    .map((part, n) => (n % 2 ? part : escape(part)))
    .join("");

rules.fence = rules.code_block = (tokens, i) => {
  const { content, info } = tokens[i];
  return renderCode(content.replace(/\n$/, ""), info.trim().split(/\s/)[0]).markup;
};

/** A flag or a short command reads badly when a line breaks inside it. */
rules.code_inline = (tokens, i) => {
  const { content } = tokens[i];
  const isFragile = content.length <= 24 && /[ -]/.test(content);
  return `<code${isFragile ? ' class="whole"' : ""}>${escape(content)}</code>`;
};

rules.table_open = () => '<div class="scroll" tabindex="0"><table>';
rules.table_close = () => "</table></div>";

const textOf = (inline: Token): string =>
  (inline.children ?? []).map((t) => (t.type === "softbreak" ? " " : t.content)).join("");

const levelOf = (token: Token, shift: number) => Math.min(6, Number(token.tag[1]) + shift);

rules.heading_open = (tokens, i, _options, env) => {
  const { context, shift } = renderingOf(env);
  const level = levelOf(tokens[i], shift);
  return `<h${level} id="${addHeading(context, level, textOf(tokens[i + 1]))}">`;
};
rules.heading_close = (tokens, i, _options, env) => {
  const { context, shift } = renderingOf(env);
  return `${anchor(context.headings.at(-1)!.id)}</h${levelOf(tokens[i], shift)}>\n`;
};

rules.link_open = (tokens, i, _options, env) => {
  const rendering = renderingOf(env);
  const href = resolveLink(String(tokens[i].attrGet("href")), rendering.context);
  rendering.linked = href !== undefined;
  return href ? `<a href="${escape(href)}">` : "";
};
rules.link_close = (_tokens, _i, _options, env) => (renderingOf(env).linked ? "</a>" : "");

rules.image = (tokens, i, _options, env) => {
  const written = String(tokens[i].attrGet("src"));
  const alt = textOf(tokens[i]);
  const src = resolvePicture(written, renderingOf(env).context);
  if (src) return html`<img src="${src}" alt="${alt}" loading="lazy" />`.markup;
  const isLink = isExternal(written) && !written.startsWith("data:");
  return (isLink ? html`<a href="${written}">${alt || written}</a>` : html`${alt}`).markup;
};

const anchor = (id: string) =>
  `<a class="anchor" href="#${id}" aria-label="Link to this part"></a>`;

/** `shift` moves headings down by so many levels, for a file that becomes a page's section. */
export const renderMarkdown = (source: string, context: PageContext, shift = 0): Html =>
  trusted(markdown.render(source, { context, shift }));

/** One line of Markdown, with no paragraph around it. */
export const renderInline = (source: string, context: PageContext): Html =>
  trusted(markdown.renderInline(source, { context, shift: 0 }));

/** A line of Markdown as plain text, for titles and descriptions. */
export const plainText = (source: string): string =>
  markdown.parseInline(source, {}).map(textOf).join("");

/** A heading that a page adds itself, listed in its table of contents like the others. */
export function renderHeading(context: PageContext, level: 2 | 3, text: string): Html {
  const id = addHeading(context, level, text);
  return trusted(`<h${level} id="${id}">${escape(text)}${anchor(id)}</h${level}>`);
}

/** Cuts Markdown before each `##` heading. What precedes the first has an empty title. */
export function splitSections(source: string): { title: string; source: string }[] {
  const tokens = markdown.parse(source, {});
  const starts = tokens.flatMap((token, i) =>
    token.type === "heading_open" && token.tag === "h2" && token.level === 0
      ? [{ title: textOf(tokens[i + 1]), line: token.map![0] }]
      : [],
  );
  const lines = source.split("\n");
  return [{ title: "", line: 0 }, ...starts].map(({ title, line }, i) => ({
    title,
    source: lines.slice(line, starts[i]?.line).join("\n"),
  }));
}
