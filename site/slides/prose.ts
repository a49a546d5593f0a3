// The pieces of a lesson's Markdown that slides are made from.
import MarkdownIt from "markdown-it";
import { joinText, type Cell } from "../../lib/kit/lesson/notebook.ts";

export interface Block {
  kind: "heading" | "paragraph" | "list" | "exhibit";
  source: string;
}

const markdown = MarkdownIt();

/** A cell's top-level blocks. An exhibit is a table, a fence or a picture that stands alone. */
export function blocksOf(cell: Cell | undefined): Block[] {
  if (cell?.cell_type !== "markdown") return [];
  const text = joinText(cell.source).replaceAll("\r\n", "\n");
  const lines = text.split("\n");
  return markdown.parse(text, {}).flatMap(({ type, level, map }): Block[] => {
    if (level > 0 || !map) return [];
    const source = lines
      .slice(...map)
      .join("\n")
      .trimEnd();
    if (/^(table|fence|code_block)/.test(type) || /^!\[.*\)$/.test(source)) {
      return [{ kind: "exhibit", source }];
    }
    if (type === "heading_open") return [{ kind: "heading", source }];
    return [{ kind: type.includes("list") ? "list" : "paragraph", source }];
  });
}

/** The text of a heading of this level, or undefined for any other block. */
export const headingOf = ({ kind, source }: Block, level: number): string | undefined =>
  kind === "heading" ? new RegExp(`^#{${level}} +(.+)`).exec(source)?.[1] : undefined;

export const itemsOf = ({ source }: Block): string[] =>
  source
    .split(/^(?:[-*+]|\d+[.)]) +/m)
    .slice(1)
    .map((item) => item.trim());

export const sourceOf = (blocks: Block[]): string =>
  blocks.map(({ source }) => source).join("\n\n");

/** Straight quotes show in large type. Code and the addresses of links keep theirs. */
export const withCurlyQuotes = (source: string): string =>
  source.replace(/`[^`]*`|\]\([^)]*\)|["']/g, (found, at: number) => {
    if (found.length > 1) return found;
    const opens = /(^|[\s([])[*_]*$/.test(source.slice(0, at));
    return (found === '"' ? "”“" : "’‘")[Number(opens)];
  });
