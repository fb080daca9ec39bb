// A shaded box, placed as client_proto/geometry/sprite_place.c places it.
import { boxAt, nearest } from "./box.js";
import { multiply } from "./color.js";

/** @import { Face, Solid } from "../frame_types.js" */
/** @import { Grid, Rect } from "../types.js" */

/** Light comes from the left, as it does for the ground. */
const LIT_SIDE = 0xffc8c8c8;
const DARK_SIDE = 0xff989898;

export class Cuboid {
    #xAcross;
    #xDown;
    #yAcross;
    #yDown;
    #height;

    /**
     * Its sides are rounded apart from its place, so that it keeps its shape as it moves.
     * @param {Grid} grid
     * @param {Solid} solid
     */
    constructor(grid, { x, y, w, d, base, height }) {
        const halfW = grid.tileWidth / 2, halfH = grid.tileHeight / 2;
        this.#xAcross = nearest(w * halfW);
        this.#xDown = nearest(w * halfH);
        this.#yAcross = nearest(d * halfW);
        this.#yDown = nearest(d * halfH);
        this.#height = height;
        const left = nearest((x - y) * halfW) - this.#yAcross, top = nearest((x + y) * halfH) - height - base;
        this.world = boxAt(left, top, this.#xAcross + this.#yAcross, this.#xDown + this.#yDown + height);
    }

    /**
     * @param {Rect} to What it is stretched over.
     * @param {number} color
     * @returns {Face[]} Its top, left side and right side.
     */
    faces(to, color) {
        const w = this.#xAcross + this.#yAcross, deep = this.#xDown + this.#yDown, h = deep + this.#height;
        const at = (/** @type {number} */ x, /** @type {number} */ y) =>
            [to.x + Math.floor((2 * x * to.w + w) / (2 * w)), to.y + Math.floor((2 * y * to.h + h) / (2 * h))];
        const left = at(0, this.#yDown), front = at(this.#xAcross, deep), right = at(w, this.#xDown);
        const leftFoot = at(0, this.#yDown + this.#height), rightFoot = at(w, this.#xDown + this.#height);
        const foot = at(this.#xAcross, h);
        return [
            { color, points: [...left, ...at(this.#yAcross, 0), ...right, ...front] },
            { color: multiply(color, LIT_SIDE), points: [...left, ...front, ...foot, ...leftFoot] },
            { color: multiply(color, DARK_SIDE), points: [...front, ...right, ...rightFoot, ...foot] },
        ];
    }
}
