// A notebook's outputs are not trusted, so a drawing is rebuilt from its shapes and text alone.
import { escape, trusted, type Html } from "./html.ts";

const words = (list: string) => new Set(list.split(/\s+/));

const ELEMENTS = words("svg g path polygon polyline line rect circle ellipse text tspan");
const ATTRIBUTES = words(`class viewBox width height transform d points x y x1 y1 x2 y2 cx cy r rx
  ry dx dy fill fill-opacity opacity stroke stroke-width stroke-opacity stroke-dasharray
  stroke-linecap stroke-linejoin text-anchor font-size font-weight font-style font-family
  data-node data-from data-to`);

/** The source is XML, so its entities are in place already. Only what could end a context is not. */
const inert = (text: string) => text.replace(/[<>"]/g, escape);

function keptAttributes(source: string): string {
  return [...source.matchAll(/\s([\w:-]+)="([^"]*)"/g)]
    .filter(([, name]) => ATTRIBUTES.has(name))
    .filter(([, name, value]) => !/^(fill|stroke)$/.test(name) || /^[#\w]+$/.test(value))
    .map(([, name, value]) => ` ${name}="${inert(value)}"`)
    .join("");
}

/** In the drawing's own units, or 0 if it does not say. */
export const drawingWidth = (svg: string): number =>
  Number(/viewBox="\S+ \S+ ([\d.]+)/.exec(svg)?.[1] ?? 0);

const SMALLEST_LABEL_PX = 10;

/** The least size, in pixels, at which every label of a drawing can be read. */
export function legibleSize(svg: string): { width: number; height: number } {
  const [, width = 0, height = 0] = /viewBox="\S+ \S+ ([\d.]+) ([\d.]+)/.exec(svg) ?? [];
  const fonts = [...svg.matchAll(/font-size="([\d.]+)"/g)].map(([, size]) => Number(size));
  const scale = SMALLEST_LABEL_PX / (Math.min(...fonts) || SMALLEST_LABEL_PX);
  return { width: Math.ceil(Number(width) * scale), height: Math.ceil(Number(height) * scale) };
}

export function renderSvg(svg: string, alt: string): Html {
  const open: string[] = [];
  let result = "";
  for (const [token, closing, name] of svg.matchAll(/<(\/?)([\w:-]*)[^<>]*>|[^<]+/g)) {
    if (name === undefined) {
      if (open.at(-1) === "text" || open.at(-1) === "tspan") result += inert(token);
    } else if (closing) {
      if (open.at(-1) === name) result += `</${open.pop()}>`;
      if (result && open.length === 0) break;
    } else if (open.length === 0 ? name === "svg" : name !== "svg" && ELEMENTS.has(name)) {
      const label = name === "svg" ? ` role="img" aria-label="${escape(alt)}"` : "";
      result += `<${name}${label}${keptAttributes(token)}>`;
      open.push(name);
      if (token.endsWith("/>")) result += `</${open.pop()}>`;
    }
  }
  while (open.length > 0) result += `</${open.pop()}>`;
  return trusted(result);
}
