// Lays a graph out with Graphviz, offline, and rewrites its SVG into the form that GraphData describes.
import type { Graph, Viz } from "@viz-js/viz";
import { decodeXML } from "entities/decode";
import { WorkbookError } from "../system/errors.ts";

/** Graphviz writes an edge's ends into its id, and this tells them apart. */
const BETWEEN = "⇢";

const DEFAULTS = {
  graphAttributes: { bgcolor: "transparent", fontname: "Helvetica", fontsize: 12, pad: 0.06 },
  nodeAttributes: {
    id: "\\N",
    shape: "box",
    style: "rounded",
    fontname: "Helvetica",
    fontsize: 12,
    height: 0.42,
    margin: "0.2,0.08",
  },
  edgeAttributes: { id: `\\T${BETWEEN}\\H`, fontname: "Helvetica", fontsize: 10, arrowsize: 0.7 },
};

const TAGS = new Set(["svg", "g", "path", "polygon", "polyline", "ellipse", "text", "tspan"]);
const ATTRIBUTES =
  /^(class|viewBox|width|height|transform|d|points|[cr]?[xy]|fill|stroke(-width|-dasharray)?|text-anchor|font-(size|weight|style))$/;

let viz: Promise<Viz> | undefined;

export async function layOut(graph: string | Graph): Promise<string> {
  viz ??= import("@viz-js/viz").then(({ instance }) => instance());
  const { output, errors } = (await viz).render(graph, { format: "svg", ...DEFAULTS });
  if (output === undefined) {
    const why = errors.map(({ message }) => message).join("; ") || "it holds no graph";
    throw new WorkbookError(`The diagram cannot be drawn: ${why}.`, "Check its DOT source.");
  }
  return output
    .slice(output.indexOf("<svg"))
    .replace(/<!--.*?-->|<title>.*?<\/title>/gs, "")
    .replace(/<(\/?)([\w:]*)([^<>]*?)(\/?)>\n*/g, rewriteTag)
    .replaceAll("'", "&#39;")
    .trim();
}

/** Keeps only known tags and attributes, since the site puts this SVG straight into a page. */
function rewriteTag(_: string, close: string, tag: string, rest: string, empty: string): string {
  if (!TAGS.has(tag)) return "";
  if (close) return `</${tag}>`;
  const given = new Map([...rest.matchAll(/([\w:-]+)="([^"]*)"/g)].map(([, k, v]) => [k, v]));
  const kept = new Map([...given].filter(([name]) => ATTRIBUTES.test(name)));
  for (const paint of ["fill", "stroke"]) {
    if (kept.get(paint) === "black") kept.set(paint, "currentColor");
  }
  const [kind] = kept.get("class")?.split(" ") ?? [];
  const id = given.get("id")?.replaceAll("&#45;", "-") ?? "";
  if (kind === "node") kept.set("data-node", id);
  if (kind === "edge") {
    const [from, to = ""] = id.split(BETWEEN);
    kept.set("data-from", from).set("data-to", to);
  }
  if (tag === "svg") {
    kept.set("xmlns", "http://www.w3.org/2000/svg").set("class", "wb-graph");
    kept.set("font-family", "Helvetica,Arial,sans-serif").set("fill", "currentColor");
  }
  return `<${tag}${[...kept].map(([name, value]) => ` ${name}="${value}"`).join("")}${empty}>`;
}

/** What a drawing says, for those who cannot see it: its arrows, by the labels of their ends. */
export function describeSvg(svg: string): string {
  const labels = new Map<string, string>();
  for (const [, id, body] of svg.matchAll(/data-node="([^"]*)">(.*?)<\/g>/gs)) {
    labels.set(id, textIn(body) || id);
  }
  const arrows = [...svg.matchAll(/data-from="([^"]*)" data-to="([^"]*)">(.*?)<\/g>/gs)].map(
    ([, from, to, body]) => {
      const notes = [textIn(body), body.includes("dasharray") && "dashed"].filter(Boolean);
      return `${labels.get(from)} → ${labels.get(to)}${notes.length ? ` (${notes.join(", ")})` : ""}`;
    },
  );
  return decodeXML((arrows.length > 0 ? arrows : [...labels.values()]).join("; "));
}

const textIn = (svg: string): string =>
  [...svg.matchAll(/<text[^>]*>([^<]*)/g)].map(([, text]) => text.trim()).join(" ");
