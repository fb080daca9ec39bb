// The ground that the client holds: enough to stand actors on it, to cast shadows and to pick it.
import { BLOCK_SIZE, clamp } from "../projection.js";
import { contains, nearest } from "./box.js";
import { ByteReader } from "./byte_reader.js";

/** @import { HeldMap } from "./held_map.js" */

/** @typedef {{ tiles: Uint32Array, elevations: Int16Array, heights: Int16Array, blockers: Uint16Array }} Block */
/** @typedef {{ x: number, y: number, w: number, d: number }} Footprint */

const CORNERS = BLOCK_SIZE + 1;
const LAST = BLOCK_SIZE - 1;
/** Keeps a corner off the tiles that a footprint only touches. */
const INSET = 1 / 1024;

/** @type {(bytes: unknown) => Block} */
export function readBlock(bytes) {
    const reader = new ByteReader(bytes, "a block of terrain");
    reader.expect(BLOCK_SIZE ** 2 * 6 + CORNERS ** 2 * 2 + BLOCK_SIZE * 2);
    return {
        tiles: new Uint32Array(BLOCK_SIZE ** 2).map(() => reader.u32()),
        elevations: new Int16Array(BLOCK_SIZE ** 2).map(() => reader.i16()),
        heights: new Int16Array(CORNERS ** 2).map(() => reader.i16()),
        blockers: new Uint16Array(BLOCK_SIZE).map(() => reader.u16()),
    };
}

/** @type {(from: number, to: number, share: number) => number} */
const between = (from, to, share) => from + (to - from) * share;

/**
 * The first row whose centre is not above an edge, `column` pixels into its run of half a tile.
 * @type {(from: number, to: number, column: number, tileWidth: number) => number}
 */
const edgeRow = (from, to, column, tileWidth) =>
    from + Math.ceil(((to - from) * (2 * column + 1) - tileWidth / 2) / tileWidth);

/** The terrain for one frame. The map notes each block that is asked for and not held. */
export class Terrain {
    #map;
    /** @type {{ x: number, y: number, block?: Block }} */
    #last = { x: NaN, y: NaN, block: undefined };

    /** Whether a block was not held. For the caller to clear. */
    missed = false;

    /** @param {HeldMap} map */
    constructor(map) {
        this.#map = map;
        this.isFlat = !map.lowest && !map.highest;
    }

    /**
     * @param {number} x
     * @param {number} y
     */
    tileAt(x, y) {
        return this.#blockAt(x, y)?.tiles[(y & LAST) * BLOCK_SIZE + (x & LAST)] ?? 0;
    }

    /**
     * @param {number} x
     * @param {number} y
     */
    blocksLight(x, y) {
        return ((this.#blockAt(x, y)?.blockers[y & LAST] ?? 0) >> (x & LAST) & 1) === 1;
    }

    /**
     * The ground's elevation at a grid position, in pixels.
     * @param {number} x
     * @param {number} y
     */
    elevationAt(x, y) {
        const column = Math.floor(x), row = Math.floor(y);
        const { top, right, bottom, left, elevation } = this.#facet(column, row);
        return between(between(top, right, x - column), between(left, bottom, x - column), y - row) + elevation;
    }

    /**
     * The elevation under a footprint's centre. With a side above 1, it is the highest of that and
     * those under its corners.
     * @param {Footprint} footprint
     */
    elevationUnder({ x, y, w, d }) {
        if (this.isFlat) return 0;
        let elevation = this.elevationAt(x + 0.5 * w, y + 0.5 * d);
        for (let corner = 0; corner < 4 && (w > 1 || d > 1); corner++) {
            const across = corner & 1 ? 1 - INSET : INSET, down = corner & 2 ? 1 - INSET : INSET;
            elevation = Math.max(elevation, this.elevationAt(x + across * w, y + down * d));
        }
        return clamp(nearest(elevation), Math.min(this.#map.lowest, 0), Math.max(this.#map.highest, 0));
    }

    /**
     * The tile whose ground covers a whole pixel of the world.
     * @param {number} x
     * @param {number} y
     * @returns {[x: number, y: number] | null}
     */
    hit(x, y) {
        if (!this.isFlat) return this.#hitRelief(x, y);
        const { tileWidth, tileHeight } = this.#map.grid;
        const down = (2 * y + 1) * tileWidth, across = (2 * x + 1) * tileHeight, size = 2 * tileWidth * tileHeight;
        const column = Math.floor((down + across) / size), row = Math.floor((down - across) / size);
        return this.tileAt(column, row) ? [column, row] : null;
    }

    /**
     * The nearest tile that covers the pixel was painted last. The walls of pits lie under all of those.
     * @param {number} x
     * @param {number} y
     * @returns {[x: number, y: number] | null}
     */
    #hitRelief(x, y) {
        const { grid: { tileWidth, tileHeight }, lowest, highest } = this.#map;
        const halfW = tileWidth >> 1, halfH = tileHeight >> 1, strip = Math.floor(x / halfW);
        /** @type {[x: number, y: number] | null} */
        let wall = null;
        for (let sum = Math.floor((y + highest) / halfH); sum >= Math.floor((y + lowest) / halfH) - 1; sum--) {
            const difference = strip + ((strip ^ sum) & 1);
            /** @type {[x: number, y: number]} */
            const tile = [(sum + difference) / 2, (sum - difference) / 2];
            if (!this.tileAt(...tile)) continue;
            const { top, right, bottom, left, elevation } = this.#facet(...tile);
            const column = x - (difference - 1) * halfW, row = y - sum * halfH;
            const [back, front] = [-top, tileHeight - bottom].map((middle) => (column < halfW
                ? edgeRow(halfH - left, middle, column, tileWidth)
                : edgeRow(middle, halfH - right, column - halfW, tileWidth)));
            if (row >= back - elevation && row < front - elevation) return tile;
            if (row >= front - elevation && row < front) return tile;
            if (row >= back && row < back - elevation) wall = tile;
        }
        return wall;
    }

    /**
     * The heights of a tile's corners, and its own elevation.
     * @param {number} x
     * @param {number} y
     */
    #facet(x, y) {
        const block = this.#blockAt(x, y);
        if (!block) return { top: 0, right: 0, bottom: 0, left: 0, elevation: 0 };
        const { heights } = block, at = (y & LAST) * CORNERS + (x & LAST), cell = (y & LAST) * BLOCK_SIZE + (x & LAST);
        const elevation = block.tiles[cell] ? block.elevations[cell] : 0, low = at + CORNERS;
        return { top: heights[at], right: heights[at + 1], bottom: heights[low + 1], left: heights[low], elevation };
    }

    /**
     * @param {number} x
     * @param {number} y
     */
    #blockAt(x, y) {
        if (!contains(this.#map.bounds, x, y)) return undefined;
        const bx = Math.floor(x / BLOCK_SIZE), by = Math.floor(y / BLOCK_SIZE);
        if (bx !== this.#last.x || by !== this.#last.y) this.#last = { x: bx, y: by, block: this.#map.block(bx, by) };
        this.missed ||= !this.#last.block;
        return this.#last.block;
    }
}
