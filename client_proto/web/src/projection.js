// Where the protocol puts things: the grid in the world, and viewports and chunks in zoomed pixels.

/** @import { Grid, Point, Rect, Viewpoint } from "./types.js" */

export const BLOCK_SIZE = 16;
export const CHUNK_SIZE = 512;
export const MAX_LEVEL = 6;
export const MIN_ZOOM = 2 ** -MAX_LEVEL;
export const MAX_ZOOM = 8;
/** Beyond every map, and small enough that chunks can still be counted one by one. */
export const WORLD_LIMIT = 2 ** 48;

/** @type {Readonly<Grid>} */
export const DEFAULT_GRID = Object.freeze({ tileWidth: 64, tileHeight: 32 });

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 * @returns {number}
 */
export function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/**
 * Where a grid position is drawn when it lies `elevation` pixels above the ground.
 * @param {Grid} grid
 * @param {Point} position
 * @param {number} [elevation]
 * @returns {Point}
 */
export function gridToWorld(grid, { x, y }, elevation = 0) {
    return { x: (x - y) * (grid.tileWidth / 2), y: (x + y) * (grid.tileHeight / 2) - elevation };
}

/**
 * @param {Grid} grid
 * @param {Point} world
 * @param {number} [elevation]
 * @returns {Point}
 */
export function worldToGrid(grid, { x, y }, elevation = 0) {
    const across = x / grid.tileWidth;
    const down = (y + elevation) / grid.tileHeight;
    return { x: down + across, y: down - across };
}

/** A window on the world, in whole zoomed pixels. */
export class Viewport {
    /**
     * @param {Grid} grid
     * @param {Required<Viewpoint>} camera
     * @param {{ w: number, h: number }} size
     */
    constructor(grid, camera, { w, h }) {
        const centre = gridToWorld(grid, camera, camera.z);
        const inReach = Math.abs(centre.x) < WORLD_LIMIT && Math.abs(centre.y) < WORLD_LIMIT;
        this.zoom = camera.zoom;
        this.left = inReach ? Math.floor(centre.x * this.zoom - w / 2 + 0.5) : 0;
        this.top = inReach ? Math.floor(centre.y * this.zoom - h / 2 + 0.5) : 0;
        this.w = inReach ? w : 0;
        this.h = inReach ? h : 0;
        /** The coarsest level whose pixels are no larger than the screen's. */
        this.level = 0;
        while (this.level < MAX_LEVEL && this.zoom * (2 << this.level) <= 1) this.level++;
    }

    /**
     * @param {number} [level]
     * @returns {Generator<[cx: number, cy: number]>} The chunks that it touches.
     */
    * chunks(level = this.level) {
        if (!this.w || !this.h) return;
        const firstX = this.#chunkAt(this.left, level);
        const lastX = this.#chunkAt(this.left + this.w - 1, level);
        const lastY = this.#chunkAt(this.top + this.h - 1, level);
        for (let cy = this.#chunkAt(this.top, level); cy <= lastY; cy++) {
            for (let cx = firstX; cx <= lastX; cx++) yield [cx, cy];
        }
    }

    /**
     * A chunk reaches from its own rounded edges to its neighbours', so that they always abut.
     * @param {number} level
     * @param {number} cx
     * @param {number} cy
     * @returns {Rect}
     */
    place(level, cx, cy) {
        const x = this.#edge(cx, level);
        const y = this.#edge(cy, level);
        const w = this.#edge(cx + 1, level) - x;
        const h = this.#edge(cy + 1, level) - y;
        return { x: x - this.left, y: y - this.top, w, h };
    }

    /**
     * @param {number} index
     * @param {number} level
     * @returns {number}
     */
    #edge(index, level) {
        return Math.floor(index * (CHUNK_SIZE << level) * this.zoom + 0.5);
    }

    /**
     * @param {number} place
     * @param {number} level
     * @returns {number}
     */
    #chunkAt(place, level) {
        const index = Math.floor(place / ((CHUNK_SIZE << level) * this.zoom));
        // Edges are rounded, so the guess can be one out.
        if (this.#edge(index, level) > place) return index - 1;
        return this.#edge(index + 1, level) <= place ? index + 1 : index;
    }
}
