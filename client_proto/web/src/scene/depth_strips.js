// The screen, cut into upright strips about as wide as a footprint, so that a footprint is compared
// only with its neighbours. Edges are whole numbers of units, so that all arithmetic is exact.

/** @import { Box } from "./box.js" */

/**
 * @typedef {Box & { id: number, base: number, top: number, depth: number, left: number, right: number }} Item
 * A box in units. `left` and `right` are its columns of the screen.
 */
/** @typedef {{ leastDepth: number, rank: number, next?: Link }} Link */

export const UNITS_PER_TILE = 2 ** 24;
/** Rounding alone can make two footprints share this much of a column, so it does not count. */
export const COLUMN_SLACK = 1;

/**
 * Whether `a` lies behind `b` and shares a column of the screen with it.
 * @type {(a: Item, b: Item) => boolean}
 */
export const holdsBack = (a, b) => ((a.x1 <= b.x0 && a.x0 < b.x1) || (a.y1 <= b.y0 && a.y0 < b.y1))
    && a.right > b.left + COLUMN_SLACK && b.right > a.left + COLUMN_SLACK;

/** @type {(value: number) => number} */
const powerBelow = (value) => 2 ** Math.floor(Math.log2(Math.max(value, 1)));

/**
 * For each strip, a linked list of the items that touch it, by rank. Each link holds the least
 * depth in the rest of its list.
 */
export class Strips {
    #heads;
    #width;

    /**
     * @param {Item[]} items By rank.
     * @param {number} margin By which a strip is wider.
     * @param {(item: Item) => number} depthOf
     */
    constructor(items, margin, depthOf) {
        this.#width = powerBelow(items.reduce((sum, item) => sum + item.right - item.left, 0) / items.length + margin);
        this.#heads = Array.from({ length: powerBelow(items.length) }, () => (
            /** @type {Link} */ ({ leastDepth: Infinity, rank: -1, next: undefined })));
        for (let rank = items.length - 1; rank >= 0; rank--) {
            const item = items[rank];
            for (let strip = this.count(item, 0) - 1; strip >= 0; strip--) {
                const head = this.head(item, 0, strip);
                const leastDepth = Math.min(depthOf(item), head.next?.leastDepth ?? Infinity);
                head.next = { leastDepth, rank, next: head.next };
            }
        }
    }

    /**
     * How many strips an item touches once it is widened by `wider` on each side.
     * @param {Item} item
     * @param {number} wider
     */
    count({ left, right }, wider) {
        const last = Math.floor(Math.max(right + wider - 1, left - wider) / this.#width);
        return Math.min(last - Math.floor((left - wider) / this.#width) + 1, this.#heads.length);
    }

    /**
     * The head of the list of one of those strips, counted from the left.
     * @param {Item} item
     * @param {number} wider
     * @param {number} strip
     */
    head({ left }, wider, strip) {
        return this.#heads[(Math.floor((left - wider) / this.#width) + strip) & (this.#heads.length - 1)];
    }
}
