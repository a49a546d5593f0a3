// Positions on a page, in points.

export type Point = [x: number, y: number];

export type Span = [from: number, to: number];

/** On the upright page, where `top` is less than `bottom`. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Turns the file's coordinates into those of the upright page. */
export type Place = (x: number, y: number) => Point;

/** A straight line on the page, across or down. `at` is its other coordinate. */
export interface Rule {
  at: number;
  from: number;
  to: number;
}

export interface Rules {
  across: Rule[];
  down: Rule[];
}

export function boxAround(points: Point[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

export const holds = (box: Box, [x, y]: Point): boolean =>
  x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

export const areaOf = (box: Box): number => (box.right - box.left) * (box.bottom - box.top);

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

export function splitWhere<T>(items: T[], apart: (group: T[], item: T) => boolean): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    if (groups.length === 0 || apart(groups.at(-1)!, item)) groups.push([item]);
    else groups.at(-1)!.push(item);
  }
  return groups;
}
