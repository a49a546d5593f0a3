// A three-way merge of notebooks, cell by cell. Nothing that the learner wrote is dropped.
import { randomUUID } from "node:crypto";
import { joinText, type Cell, type Notebook } from "../../lib/kit/lesson/notebook.ts";

export interface Merged {
  notebook: Notebook;
  /** Cells that both sides changed. The notebook holds both versions of each. */
  clashes: number;
}

const NOTE =
  "> **The course changed a cell that you had edited.** The new version is above and yours is " +
  "below. Keep the one you want, and delete this note.";

const textOf = (cell: Cell): string => joinText(cell.source).replaceAll("\r\n", "\n");
const sameText = (a: Cell, b: Cell): boolean => textOf(a) === textOf(b);
const freshId = (): string => randomUUID().slice(0, 8);

/** Finds each cell again in a later version. Some editors lose ids, so there are other clues. */
function pair(earlier: Cell[], later: Cell[]): Map<Cell, Cell> {
  const pairs = new Map<Cell, Cell>();
  const free = new Set(later);
  for (const clue of [
    (cell: Cell) => cell.id,
    (cell: Cell) => cell.metadata.workbook?.exercise,
    textOf,
  ]) {
    for (const cell of earlier.filter((it) => !pairs.has(it) && clue(it))) {
      const found = [...free].find((other) => clue(other) === clue(cell));
      if (found && free.delete(found)) pairs.set(cell, found);
    }
  }
  return pairs;
}

export function mergeNotebook(base: Notebook, mine: Notebook, theirs: Notebook): Merged {
  const mineOf = pair(base.cells, mine.cells);
  const baseOf = pair(theirs.cells, base.cells);
  const known = new Set(mineOf.values());
  const untouched = new Set([...mineOf].filter(([a, b]) => sameText(a, b)).map(([, b]) => b));
  // Cells that the learner has already, though the base has not: an update was cut short.
  const arrived = pair(
    theirs.cells.filter((cell) => !baseOf.has(cell)),
    mine.cells.filter((cell) => !known.has(cell)),
  );

  /** The cells that take the place of each of the learner's. */
  const placeOf = new Map<Cell, Cell[]>();
  let clashes = 0;
  const places = theirs.cells.map((fresh) => {
    const old = baseOf.get(fresh);
    const own = old ? mineOf.get(old) : arrived.get(fresh);
    const isNews = !old || !sameText(old, fresh);
    // A cell that the learner deleted stays deleted, unless the course has changed it.
    if (!own) return isNews ? [fresh] : [];
    let place = [fresh];
    if (!isNews || sameText(own, fresh)) place = [withMarksOf(fresh, own)];
    else if (!untouched.has(own)) {
      clashes += 1;
      // Theirs runs first, so that the learner's declarations are the ones in force.
      place.push({ cell_type: "markdown", id: freshId(), metadata: {}, source: [NOTE] });
      place.push({ ...own, id: freshId(), metadata: { ...own.metadata, workbook: undefined } });
    }
    placeOf.set(own, place);
    return place;
  });

  const top: Cell[] = [];
  let place = top;
  for (const own of mine.cells) {
    if (placeOf.has(own)) place = placeOf.get(own)!;
    else if (!untouched.has(own)) place.push(own);
  }
  const metadata = { ...mine.metadata, ...theirs.metadata };
  return {
    notebook: { ...theirs, metadata, cells: withOwnIds([...top, ...places.flat()]) },
    clashes,
  };
}

/** The learner's text and outputs, under the course's id and marks. */
function withMarksOf(fresh: Cell, own: Cell): Cell {
  const metadata = { ...own.metadata, workbook: undefined, ...fresh.metadata };
  return { ...own, id: fresh.id, metadata };
}

function withOwnIds(cells: Cell[]): Cell[] {
  const taken = new Set<string>();
  return cells.map((cell) => {
    const id = !cell.id || taken.has(cell.id) ? freshId() : cell.id;
    taken.add(id);
    return { ...cell, id };
  });
}
