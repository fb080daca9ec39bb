/** @import { Fog } from "../frame_types.js" */
/** @import { Footprint } from "./terrain.js" */

const IN_SIGHT = 2;
/** Of what is unseen, remembered and in sight. */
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
 * A tile's own at its centre, and smooth between centres.
 * @type {(fog: Fog, x: number, y: number) => number}
 */
export function brightnessAt(fog, x, y) {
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
