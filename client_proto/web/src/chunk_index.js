import { CHUNK_SIZE, MAX_LEVEL } from "./projection.js";

/** @import { BitmapCache } from "./bitmap_cache.js" */
/** @import { Viewport } from "./projection.js" */
/** @import { Bitmap, Chunk, Rect } from "./types.js" */

/** @typedef {(bitmap: Bitmap, from: Rect, to: Rect, stamp: number) => void} Blit */

const EMPTY = 0;
const MAX_KNOWN = 8192;
/** How many levels finer a stand-in may be. Each takes four times the blits. */
const MAX_DESCENT = 2;
const WHOLE = { x: 0, y: 0, w: CHUNK_SIZE, h: CHUNK_SIZE };

/**
 * @param {number} level
 * @param {number} cx
 * @param {number} cy
 * @returns {string}
 */
const keyOf = (level, cx, cy) => `${level} ${cx} ${cy}`;

/**
 * The last known stamp of each chunk. From those it covers any viewport at once, with
 * older, coarser or finer pictures standing in for those that have not come yet.
 */
export class ChunkIndex {
    /** @type {Map<string, number>} Stamps by chunk, the least recently updated first. */
    #known = new Map();
    #bitmaps;

    /** @param {BitmapCache} bitmaps */
    constructor(bitmaps) {
        this.#bitmaps = bitmaps;
    }

    /**
     * @param {Viewport} viewport What a frame was asked for. Its unlisted chunks are empty.
     * @param {Chunk[]} chunks
     * @returns {boolean} Whether any stamp changed.
     */
    update(viewport, chunks) {
        const listed = new Map(chunks.map((chunk) => [keyOf(chunk.level, chunk.cx, chunk.cy), chunk]));
        let changed = false;
        for (const [cx, cy] of viewport.chunks()) {
            const key = keyOf(viewport.level, cx, cy);
            const chunk = listed.get(key);
            if (chunk?.pending) continue;
            const stamp = chunk?.stamp ?? EMPTY;
            changed ||= this.#known.get(key) !== stamp;
            this.#known.delete(key);
            this.#known.set(key, stamp);
        }
        for (const key of this.#known.keys()) {
            if (this.#known.size <= MAX_KNOWN) break;
            this.#known.delete(key);
        }
        return changed;
    }

    clear() {
        this.#known.clear();
    }

    /**
     * @param {Viewport} viewport
     * @param {Blit} blit Its rectangles never overlap.
     */
    cover(viewport, blit) {
        const { level } = viewport;
        for (const [cx, cy] of viewport.chunks()) {
            if (!this.#fromCoarser(viewport, level, cx, cy, MAX_LEVEL, blit)) {
                this.#fromFiner(viewport, level, cx, cy, blit);
            }
        }
    }

    /**
     * Covers a chunk with its own picture, or with a part of the nearest coarser one.
     * @param {Viewport} viewport
     * @param {number} level
     * @param {number} cx
     * @param {number} cy
     * @param {number} coarsest
     * @param {Blit} blit
     * @returns {boolean}
     */
    #fromCoarser(viewport, level, cx, cy, coarsest, blit) {
        for (let above = level, parts = 1; above <= coarsest; above++, parts *= 2) {
            const [ax, ay] = [Math.floor(cx / parts), Math.floor(cy / parts)];
            const stamp = this.#known.get(keyOf(above, ax, ay));
            if (stamp === EMPTY) return true;
            const bitmap = stamp && this.#bitmaps.get(stamp);
            if (!bitmap) continue;
            const size = CHUNK_SIZE / parts;
            const from = parts === 1
                ? WHOLE
                : { x: (cx - ax * parts) * size, y: (cy - ay * parts) * size, w: size, h: size };
            blit(bitmap, from, viewport.place(level, cx, cy), stamp);
            return true;
        }
        return false;
    }

    /**
     * @param {Viewport} viewport
     * @param {number} level
     * @param {number} cx
     * @param {number} cy
     * @param {Blit} blit
     */
    #fromFiner(viewport, level, cx, cy, blit) {
        if (level === 0 || viewport.level - level === MAX_DESCENT) return;
        for (let quarter = 0; quarter < 4; quarter++) {
            const [x, y] = [2 * cx + (quarter & 1), 2 * cy + (quarter >> 1)];
            if (!this.#fromCoarser(viewport, level - 1, x, y, level - 1, blit)) {
                this.#fromFiner(viewport, level - 1, x, y, blit);
            }
        }
    }
}
