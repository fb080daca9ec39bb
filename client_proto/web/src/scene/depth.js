// The order of painting, as docs/depth.md gives it and client_proto/geometry/depth.c finds it.
import { reorderByHeights } from "./depth_heights.js";
import { COLUMN_SLACK, Strips, UNITS_PER_TILE, holdsBack } from "./depth_strips.js";

/** @import { Item, Link } from "./depth_strips.js" */
/** @import { Solid } from "../frame_types.js" */

/** Beyond so many steps, as in a pile of thousands, the rest go by depth alone. */
const STEPS_EACH = 256;
const STEPS_ANYWAY = 2 ** 20;
const FREE = -1;
const PAINTED = -2;

/** @type {(tiles: number) => number} */
const toUnits = (tiles) => Math.trunc(tiles * UNITS_PER_TILE + (tiles < 0 ? -0.5 : 0.5));

/** @type {(solid: Solid, id: number, perPixel: number) => Item} */
function itemOf({ x, y, w, d, base, height }, id, perPixel) {
    const x0 = toUnits(x), y0 = toUnits(y), x1 = toUnits(x + w), y1 = toUnits(y + d);
    const top = toUnits((base + height) * perPixel);
    const depth = x0 + x1 + y0 + y1;
    return { id, x0, y0, x1, y1, base: toUnits(base * perPixel), top, depth, left: x0 - y1, right: x1 - y0 };
}

/**
 * Items of equal depth go from left to right, but by insertion within a group that shares columns.
 * @type {(items: Item[]) => void}
 */
function sortByDepth(items) {
    items.sort((a, b) => a.depth - b.depth || a.left - b.left);
    for (let start = 0, end = 1; end < items.length; start = end++) {
        let { right } = items[start];
        while (items[end]?.depth === items[start].depth && right > items[end].left + COLUMN_SLACK) {
            right = Math.max(right, items[end++].right);
        }
        if (end - start === 1) continue;
        const group = items.slice(start, end).sort((a, b) => a.id - b.id);
        for (const [i, item] of group.entries()) items[start + i] = item;
    }
}

/** Paints, again and again, the first footprint by depth that no unpainted one holds back. */
class Schedule {
    #items;
    #strips;
    #stepsLeft;
    /** @type {{ blocker: number, waiters: number[], strip: number, link?: Link }[]} By rank. */
    #states;
    /** @type {number[]} Ranks that wait no longer, the least last. */
    #woken = [];

    /** @param {Item[]} items By depth. */
    constructor(items) {
        this.#items = items;
        this.#strips = new Strips(items, 0, (item) => Math.min(item.x0 + item.y1, item.x1 + item.y0));
        this.#stepsLeft = items.length * STEPS_EACH + STEPS_ANYWAY;
        this.#states = items.map(() => ({ blocker: FREE, waiters: [], strip: 0, link: undefined }));
    }

    /** @returns {Item[]} */
    run() {
        const order = [];
        for (let next = 0; order.length < this.#items.length;) {
            const rank = this.#woken.pop() ?? next++;
            const blocker = this.#stepsLeft > 0 ? this.#findBlocker(rank) : FREE;
            if (blocker !== FREE) {
                this.#wait(rank, blocker);
                continue;
            }
            this.#states[rank].blocker = PAINTED;
            for (const waiter of this.#states[rank].waiters) this.#wake(waiter);
            order.push(this.#items[rank]);
        }
        return order;
    }

    /** @param {number} rank */
    #findBlocker(rank) {
        const item = this.#items[rank], state = this.#states[rank];
        const corner = Math.max(item.x0 + item.y1, item.x1 + item.y0);
        for (const count = this.#strips.count(item, 0); state.strip < count; state.strip++, state.link = undefined) {
            let before = state.link ?? this.#strips.head(item, 0, state.strip);
            for (let link = before.next; link && link.leastDepth < corner; link = link.next, this.#stepsLeft--) {
                if (this.#states[link.rank].blocker === PAINTED) {
                    before.next = link.next;
                    continue;
                }
                before = state.link = link;
                if (holdsBack(this.#items[link.rank], item)) return link.rank;
            }
        }
        return FREE;
    }

    /**
     * Makes `rank` wait for `blocker`. If that closes a cycle, its widest member stops waiting: it
     * is likely one of two walls that cross.
     * @param {number} rank
     * @param {number} blocker
     */
    #wait(rank, blocker) {
        const states = this.#states;
        const width = (/** @type {number} */ each) => this.#items[each].right - this.#items[each].left;
        let last = blocker, widest = rank;
        for (; states[last].blocker !== FREE; last = states[last].blocker, this.#stepsLeft--) {
            if (width(last) > width(widest)) widest = last;
        }
        states[rank].blocker = blocker;
        states[blocker].waiters.push(rank);
        if (last !== rank) return;
        const { waiters } = states[states[widest].blocker];
        waiters.splice(waiters.indexOf(widest), 1);
        this.#wake(widest);
    }

    /** @param {number} rank */
    #wake(rank) {
        this.#states[rank].blocker = FREE;
        this.#woken.splice(this.#woken.findLastIndex((other) => other > rank) + 1, 0, rank);
    }
}

/**
 * From back to front.
 * @type {<T extends { solid: Solid }>(things: T[], tileHeight: number) => T[]}
 */
export function inPaintOrder(things, tileHeight) {
    let items = things.map(({ solid }, id) => itemOf(solid, id, 1 / tileHeight));
    sortByDepth(items);
    // A square only ever holds back squares of greater depth.
    if (items.some(({ x0, y0, x1, y1 }) => Math.abs(x1 - x0 - (y1 - y0)) > COLUMN_SLACK)) {
        items = new Schedule(items).run();
    }
    if (items.some(({ base }) => base)) items = reorderByHeights(items);
    return items.map(({ id }) => things[id]);
}
