import { areaOf, boxAt, intersection, nearest } from "./box.js";

/** @import { Fog } from "../frame_types.js" */
/** @import { Box } from "./box.js" */
/** @import { Footprint } from "./terrain.js" */

/** The weight of full brightness. */
export const FULL = 256;
const IN_SIGHT = 2;
/** The brightness of cells that are unseen, remembered and in sight. */
const BRIGHTNESS = [0, 0.4, 1];

/** @type {(fog: Fog, x: number, y: number) => number} */
function cellAt(fog, x, y) {
    const column = x - fog.x, row = y - fog.y;
    const isInside = column >= 0 && row >= 0 && column < fog.w && row < fog.h;
    return isInside ? Math.min(fog.cells[row * fog.w + column], IN_SIGHT) : 0;
}

/** @type {(fog: Fog, footprint: Footprint) => boolean} */
export const fogHides = (fog, { x, y, w, d }) => cellAt(fog, Math.floor(x + w / 2), Math.floor(y + d / 2)) !== IN_SIGHT;

/** @type {(from: number, to: number, part: number) => number} */
const blend = (from, to, part) => from + (to - from) * part * part * (3 - 2 * part);

/**
 * The fog's brightness at a grid position, interpolated between the centres of cells.
 * @type {(fog: Fog, x: number, y: number) => number}
 */
function brightnessAt(fog, x, y) {
    const column = Math.floor(x - 0.5), row = Math.floor(y - 0.5), along = x - 0.5 - column;
    const upper = blend(BRIGHTNESS[cellAt(fog, column, row)], BRIGHTNESS[cellAt(fog, column + 1, row)], along);
    const lower = blend(BRIGHTNESS[cellAt(fog, column, row + 1)], BRIGHTNESS[cellAt(fog, column + 1, row + 1)], along);
    return blend(upper, lower, y - 0.5 - row);
}

/**
 * Nobody sees the middle of a house, so what is larger than a tile is as bright as its brightest side.
 * @type {(fog: Fog, footprint: Footprint) => number}
 */
export function brightnessOf(fog, { x, y, w, d }) {
    const across = Math.max(w - 1, 0) / 2, down = Math.max(d - 1, 0) / 2, reach = across || down ? 1 : 0;
    let brightest = 0;
    for (let j = -reach; j <= reach; j++) {
        for (let i = -reach; i <= reach; i++) {
            brightest = Math.max(brightest, brightnessAt(fog, x + w / 2 + i * across, y + d / 2 + j * down));
        }
    }
    return brightest;
}

/** @type {(a: Uint8Array, b: Uint8Array) => boolean} */
export function areEqual(a, b) {
    let same = 0;
    while (same < a.length && a[same] === b[same]) same++;
    return same === Math.max(a.length, b.length);
}

/** How bright the fog leaves each point of the lattice. It is kept until cells in view change. */
export class FogWeights {
    #key = "";
    #cells = new Uint8Array();
    #weights = new Uint16Array();

    /**
     * @param {Fog} fog
     * @param {Box} points
     * @param {number} step
     */
    update(fog, points, step) {
        const { x0, y0, x1, y1 } = points, cell = (/** @type {number} */ sum) => Math.floor(sum * step / 2 - 0.5);
        const near = { x0: cell(y0 + x0), y0: cell(y0 - x1), x1: cell(y1 + x1) + 2, y1: cell(y1 - x0) + 2 };
        const box = intersection(near, boxAt(fog.x, fog.y, fog.w, fog.h)), w = box.x1 - box.x0;
        const key = JSON.stringify([points, step, box]), cells = new Uint8Array(areaOf(box));
        for (let at = 0, from = (box.y0 - fog.y) * fog.w + box.x0 - fog.x; at < cells.length; at += w, from += fog.w) {
            cells.set(fog.cells.subarray(from, from + w), at);
        }
        if (key === this.#key && areEqual(cells, this.#cells)) return this.#weights;
        const weights = new Uint16Array(areaOf(points));
        for (let j = y0, at = 0; j < y1; j++) {
            for (let i = x0; i < x1; i++) {
                weights[at++] = nearest(FULL * brightnessAt(fog, (j + i) * step / 2, (j - i) * step / 2));
            }
        }
        [this.#key, this.#cells, this.#weights] = [key, cells, weights];
        return weights;
    }
}
