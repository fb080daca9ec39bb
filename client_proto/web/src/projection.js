// Where the protocol puts things: the grid in the world, and viewports and chunks in zoomed pixels.

/** @import { Grid, Point, Rect, Viewpoint } from "./types.js" */
/** @import { Box } from "./scene/box.js" */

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

/**
 * @param {Box} range Of cx and cy.
 * @param {number} level
 * @returns {Box}
 */
export function chunksInWorld({ x0, y0, x1, y1 }, level) {
    const side = CHUNK_SIZE << level;
    return { x0: x0 * side, y0: y0 * side, x1: x1 * side, y1: y1 * side };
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
        const { x0, y0, x1, y1 } = this.range(level);
        for (let cy = y0; cy < y1; cy++) {
            for (let cx = x0; cx < x1; cx++) yield [cx, cy];
        }
    }

    /**
     * @param {number} [level]
     * @returns {Box} The cx and cy of the chunks that it touches.
     */
    range(level = this.level) {
        const { left, top, w, h } = this;
        if (!w || !h) return { x0: 0, y0: 0, x1: 0, y1: 0 };
        const [x0, y0, x, y] = [left, top, left + w - 1, top + h - 1].map((place) => this.#chunkAt(place, level));
        return { x0, y0, x1: x + 1, y1: y + 1 };
    }

    /** @returns {Box} Outside which nothing shows. Rounding can bring in what lies a pixel away. */
    world() {
        const { left, top, w, h, zoom } = this;
        if (!w || !h) return { x0: 0, y0: 0, x1: 0, y1: 0 };
        return {
            x0: Math.floor((left - 1) / zoom) - 1,
            y0: Math.floor((top - 1) / zoom) - 1,
            x1: Math.ceil((left + w + 1) / zoom) + 1,
            y1: Math.ceil((top + h + 1) / zoom) + 1,
        };
    }

    /**
     * Each chunk is stretched between its own edges.
     * @param {number} x
     * @param {number} y
     * @returns {Point} The world's pixel at the centre of a whole pixel of the screen.
     */
    worldAt(x, y) {
        const along = (/** @type {number} */ place) => {
            const chunk = this.#chunkAt(place, this.level), span = CHUNK_SIZE << this.level;
            const start = this.#edge(chunk, this.level), end = this.#edge(chunk + 1, this.level);
            return Math.floor(chunk * span + (place - start + 0.5) * span / (end - start));
        };
        return { x: along(this.left + x), y: along(this.top + y) };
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
