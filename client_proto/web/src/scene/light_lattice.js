import { clamp } from "../projection.js";
import { areaOf } from "./box.js";

/** @import { Placer } from "./placer.js" */

const ALIGNMENT = 8;
const MIN_SCREEN_SPACING = 12;
const MAX_POINTS = 2 ** 16;
const ROW_STEP = 2;
const MAX_ROWS_OF_HILLS = 1024;

/** @type {(from: number, to: number) => number[]} */
function cover(from, to) {
    const first = Math.floor(from / ALIGNMENT) * ALIGNMENT;
    return [first, first + (Math.ceil((Math.trunc(to - from) + 2) / ALIGNMENT) + 1) * ALIGNMENT];
}

/**
 * The points at which light is worked out, as in client_proto/geometry/light_lattice.c. Point (i, j) has
 * x - y = i * step and x + y = j * step on the grid. It has some to spare, so a camera may move a little.
 * @param {Placer} placer
 */
export function latticeOver({ map: { grid }, world, viewport }) {
    for (let step = 0.5; ; step *= 2) {
        const across = step * grid.tileWidth / 2, down = step * grid.tileHeight / 2;
        const [x0, x1] = cover(world.x0 / across, world.x1 / across);
        const [y0, y1] = cover(world.y0 / down, world.y1 / down);
        const points = { x0, y0, x1, y1 };
        if (across * viewport.zoom >= MIN_SCREEN_SPACING && areaOf(points) <= MAX_POINTS) {
            return { points, step, across, down };
        }
    }
}

/** @typedef {ReturnType<typeof latticeOver>} Lattice */

/**
 * Raised ground shows further up the screen. `rows` has, for each point, the row whose ground shows there,
 * counted from the lattice's first. `points` takes in all of those rows.
 * @param {Lattice} lattice
 * @param {Placer} placer
 */
export function findHills({ points, step, down }, { map, terrain }) {
    const lowest = Math.min(map.lowest, 0), highest = Math.max(map.highest, 0);
    const { x0, y0, x1, y1 } = points, rows = new Float32Array(areaOf(points));
    for (let i = x0; i < x1; i++) {
        const shownRow = (/** @type {number} */ j) =>
            j - clamp(terrain.elevationAt((j + i) * step / 2, (j - i) * step / 2), lowest, highest) / down;
        let above = y1 + Math.floor(lowest / down) - 1, below = y1 + Math.floor(highest / down) + 1;
        while (below - above > 1) {
            const middle = Math.floor((above + below) / 2);
            if (shownRow(middle) < y1) above = middle;
            else below = middle;
        }
        // From the front, so that nearer ground hides what lies behind it.
        let j = Math.ceil(below / ROW_STEP) * ROW_STEP;
        for (let row = y1 - 1, near = Math.max(shownRow(j), y1), far; row >= y0; near = far) {
            far = shownRow(j -= ROW_STEP);
            for (; row >= y0 && row >= far; row--) {
                rows[(row - y0) * (x1 - x0) + i - x0] = j - y0 + ROW_STEP * (row - far) / (near - far);
            }
        }
    }
    const first = Math.floor(rows.reduce((a, b) => Math.min(a, b)));
    const end = Math.min(Math.floor(rows.reduce((a, b) => Math.max(a, b))) + 2, first + y1 - y0 + MAX_ROWS_OF_HILLS);
    return { rows, points: { x0, x1, y0: y0 + first, y1: y0 + end } };
}
