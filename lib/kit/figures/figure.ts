import { kernel, type MimeBundle } from "../system/cell.ts";
import { FIGURE_MIME, FIGURE_VERSION, type FigureData } from "./data.ts";
import { toHtml, toText } from "./render.ts";

/** Something to look at. End a cell on it, or pass it to show(). */
export class Figure<Data extends FigureData = FigureData> {
  constructor(readonly data: Data) {}

  toString(): string {
    return toText(this.data);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return toText(this.data);
  }

  [Symbol.for("Jupyter.display")](): MimeBundle {
    return bundleOf(this.data);
  }
}

export const bundleOf = (data: FigureData): MimeBundle => ({
  [FIGURE_MIME]: { version: FIGURE_VERSION, ...data },
  "text/html": toHtml(data),
  "text/plain": toText(data),
});

/** Shows a figure now, without waiting for the cell to end. Outside a notebook, prints it. */
export function show(figure: Figure): void {
  const cell = kernel();
  if (cell) cell.display(bundleOf(figure.data));
  else console.log(String(figure));
}
