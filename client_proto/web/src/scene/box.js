/** @import { Rect } from "../types.js" */

/** @typedef {{ x0: number, y0: number, x1: number, y1: number }} Box From the first corner up to the second. */

/** @type {(x: number, y: number, w: number, h: number) => Box} */
export const boxAt = (x, y, w, h) => ({ x0: x, y0: y, x1: x + w, y1: y + h });

/** @type {(box: Box) => Rect} */
export const rectOf = ({ x0, y0, x1, y1 }) => ({ x: x0, y: y0, w: x1 - x0, h: y1 - y0 });

/** @type {(box: Box, x: number, y: number) => Box} */
export const moved = (box, x, y) => ({ x0: box.x0 + x, y0: box.y0 + y, x1: box.x1 + x, y1: box.y1 + y });

/**
 * `axis2` is twice the mirror's x, which may lie inside a pixel.
 * @type {(box: Box, axis2: number) => Box}
 */
export const mirrored = (box, axis2) => ({ x0: axis2 - box.x1, y0: box.y0, x1: axis2 - box.x0, y1: box.y1 });

/** @type {(box: Box) => boolean} */
export const isEmpty = (box) => box.x0 >= box.x1 || box.y0 >= box.y1;

/** @type {(box: Box) => number} */
export const areaOf = (box) => (isEmpty(box) ? 0 : (box.x1 - box.x0) * (box.y1 - box.y0));

/** @type {(a: Box, b: Box) => Box} */
export const intersection = (a, b) => (
    { x0: Math.max(a.x0, b.x0), y0: Math.max(a.y0, b.y0), x1: Math.min(a.x1, b.x1), y1: Math.min(a.y1, b.y1) });

/** @type {(a: Box, b: Box) => Box} */
export function union(a, b) {
    if (isEmpty(a) || isEmpty(b)) return isEmpty(a) ? b : a;
    return { x0: Math.min(a.x0, b.x0), y0: Math.min(a.y0, b.y0), x1: Math.max(a.x1, b.x1), y1: Math.max(a.y1, b.y1) };
}

/** @type {(a: Box, b: Box) => boolean} */
export const meets = (a, b) =>
    Math.max(a.x0, b.x0) < Math.min(a.x1, b.x1) && Math.max(a.y0, b.y0) < Math.min(a.y1, b.y1);

/** @type {(box: Box, x: number, y: number) => boolean} */
export const contains = (box, x, y) => x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;

/** @type {(outer: Box, inner: Box) => boolean} */
export const encloses = (outer, inner) => isEmpty(inner)
    || (inner.x0 >= outer.x0 && inner.y0 >= outer.y0 && inner.x1 <= outer.x1 && inner.y1 <= outer.y1);

/** @type {(value: number) => number} */
export const nearest = (value) => Math.floor(value + 0.5);

export const NO_BOX = boxAt(0, 0, 0, 0);
