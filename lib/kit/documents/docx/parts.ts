// A Word file is a zip of XML parts, which name one another through "relationships".
import { posix } from "node:path";
import { unzipSync } from "fflate";
import { SaxesParser } from "saxes";
import { decodeText } from "../../system/decode.ts";
import { WorkbookError } from "../../system/errors.ts";
import { formatBytes } from "../../system/meter.ts";

/** Pictures do not count. Reading may take thirty times this in memory. */
export const MAX_UNPACKED_BYTES = 30e6;
const MAX_DEPTH = 300;

/** Names have no prefix, since a file may choose its own. */
export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

/** The element at the end of a path of names. */
export const child = (from: Element | undefined, ...path: string[]): Element | undefined =>
  path.reduce((parent, name) => parent?.children.find((one) => one.name === name), from);

export const childrenOf = (parent: Element | undefined, name: string): Element[] =>
  parent?.children.filter((one) => one.name === name) ?? [];

export const valueOf = (from: Element | undefined, ...path: string[]): string | undefined =>
  child(from, ...path)?.attributes.val;

/** A switch is on if it is there, unless it says otherwise. */
export const isOn = (one: Element | undefined): boolean =>
  one !== undefined && !/^(0|false|off)$/.test(one.attributes.val ?? "");

const NO_ATTRIBUTES = {};
const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

function parse(xml: string): Element {
  const open: Element[] = [{ name: "", attributes: {}, children: [], text: "" }];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => {
    // Word's revision ids are most of a file's attributes, and say nothing.
    const kept = Object.entries(tag.attributes).filter(([name]) => !name.includes(":rsid"));
    const attributes = kept.length
      ? Object.fromEntries(kept.map(([name, value]) => [localName(name), value]))
      : NO_ATTRIBUTES;
    const element = { name: localName(tag.name), attributes, children: [], text: "" };
    open.at(-1)!.children.push(element);
    if (open.push(element) > MAX_DEPTH) throw new Error("its parts are nested too deeply");
  });
  parser.on("closetag", () => {
    // An array that has grown keeps room to spare, and its copy does not.
    const element = open.pop()!;
    element.children = element.children.slice();
  });
  for (const event of ["text", "cdata"] as const) {
    parser.on(event, (text) => void (open.at(-1)!.text += text));
  }
  parser.write(xml).close();
  return open[0].children[0];
}

export interface Parts {
  document: Element;
  /** The parts that the document names with this type, such as "styles", or with this id. */
  related(typeOrId: string | undefined): Element[];
}

export function openParts(bytes: Buffer, name: string): Parts {
  let unpacked = 0;
  function read(path: string): Element | undefined {
    const [part] = Object.values(
      unzipSync(bytes, {
        filter(file) {
          if (file.name.replaceAll("\\", "/").toLowerCase() !== path.toLowerCase()) return false;
          unpacked += Math.max(file.originalSize, file.size);
          if (unpacked <= MAX_UNPACKED_BYTES) return true;
          const limit = formatBytes(MAX_UNPACKED_BYTES);
          const problem = `${name} unpacks to more than the limit of ${limit}, without its pictures.`;
          throw new WorkbookError(problem, "Split it into parts, or save it as PDF.");
        },
      }),
    );
    return part && parse(decodeText(Buffer.from(part), name));
  }

  function linksOf(path: string): { id?: string; type: string; path: string }[] {
    const folder = posix.dirname(path);
    const list = read(posix.join(folder, "_rels", `${posix.basename(path)}.rels`));
    return childrenOf(list, "Relationship").map(
      ({ attributes: { Id, Type = "", Target = "" } }) => ({
        id: Id,
        type: posix.basename(Type),
        path: posix.resolve("/", folder, Target).slice(1),
      }),
    );
  }

  const main =
    linksOf("").find(({ type }) => type === "officeDocument")?.path ?? "word/document.xml";
  const document = read(main);
  if (document?.name !== "document") throw new Error("it holds no document");
  const links = linksOf(main);
  return {
    document,
    related(wanted) {
      const paths = links
        .filter(({ id, type }) => type === wanted || id === wanted)
        .map((one) => one.path);
      return (paths.length > 0 ? paths : [`word/${wanted}.xml`]).flatMap(
        (path) => read(path) ?? [],
      );
    },
  };
}
