// Corrects the order of footprints where height matters, as client_proto/geometry/depth_heights.c
// does. Before a box is painted, all that must precede it is pulled forward, depth first.
import { COLUMN_SLACK, Strips, UNITS_PER_TILE, holdsBack } from "./depth_strips.js";

/** @import { Item, Link } from "./depth_strips.js" */

/** Art is often wider than its box, so a box also follows floors this near to it. */
const FLOOR_MARGIN = UNITS_PER_TILE / 2;
/** Beyond so many steps the rest keep their footprints' order. */
const STEPS_EACH = 256;
const STEPS_ANYWAY = 2 ** 20;
const [UNSEEN, ON_STACK, PAINTED] = [0, 1, 2];

/** @type {(a: Item, b: Item, margin: number) => boolean} */
const areWithin = (a, b, margin) =>
    a.x0 < b.x1 + margin && b.x0 < a.x1 + margin && a.y0 < b.y1 + margin && b.y0 < a.y1 + margin;

/** @type {(a: Item, b: Item) => boolean} */
const isBeneath = (a, b) => a.top <= b.base && a.base < b.top;

/**
 * For footprints that overlap. A box that is sunk into another's upper half still stands on it.
 * @type {(a: Item, b: Item) => boolean}
 */
function isUnder(a, b) {
    if (a.base === b.base) return a.top === a.base && (b.top > b.base || a.id < b.id);
    return a.base + a.top <= 2 * b.base;
}

/** @type {(a: Item, b: Item) => boolean} */
function precedes(a, b) {
    if (!a.base && !b.base) return holdsBack(a, b);
    if (areWithin(a, b, 0)) return isUnder(a, b);
    if (holdsBack(a, b)) return !isBeneath(b, a);
    return isBeneath(a, b) && b.base - a.top < FLOOR_MARGIN && areWithin(a, b, FLOOR_MARGIN);
}

/** @type {(a: Item, b: Item) => boolean} */
const outlineReaches = (a, b) => a.right > b.left + COLUMN_SLACK
    && a.x1 - a.base > b.x0 - b.top + COLUMN_SLACK && a.y1 - a.base > b.y0 - b.top + COLUMN_SLACK;

class Stacking {
    #items;
    #strips;
    #stepsLeft;
    #hasSunken;
    /** @type {{ visit: number, strip: number, link?: Link }[]} By rank, with where its search has got to. */
    #states;
    /** @type {number[]} Ranks, each waiting for the next. */
    #stack = [];

    /** @param {Item[]} items In the order of their footprints. */
    constructor(items) {
        this.#items = items;
        this.#strips = new Strips(items, FLOOR_MARGIN, (item) => item.x0 + item.y0);
        this.#stepsLeft = items.length * STEPS_EACH + STEPS_ANYWAY;
        this.#hasSunken = items.some(({ base }) => base < 0);
        this.#states = items.map(() => ({ visit: UNSEEN, strip: 0, link: undefined }));
    }

    /** @returns {Item[]} */
    run() {
        const order = [], stack = this.#stack, states = this.#states;
        for (let next = 0; order.length < states.length;) {
            while (states[next].visit === PAINTED) next++;
            if (!stack.length) stack.push(next);
            const rank = stack[stack.length - 1];
            states[rank].visit = ON_STACK;
            const blocker = this.#findBlocker(rank);
            if (blocker === undefined) {
                states[rank].visit = PAINTED;
                order.push(this.#items[rank]);
                stack.pop();
            } else if (states[blocker].visit === ON_STACK) {
                this.#cutCycle(blocker);
            } else {
                stack.push(blocker);
            }
        }
        return order;
    }

    /**
     * Drops painted boxes out of a list.
     * @param {Link | undefined} link
     */
    #after(link) {
        while (link?.next && this.#states[link.next.rank].visit === PAINTED) link.next = link.next.next;
        return link?.next;
    }

    /** @param {number} rank */
    #passLink(rank) {
        const state = this.#states[rank];
        state.link = this.#after(state.link);
        if (!state.link) state.strip++;
    }

    /** @param {number} rank */
    #findBlocker(rank) {
        const item = this.#items[rank], state = this.#states[rank];
        const wider = item.base > 0 || this.#hasSunken ? 2 * FLOOR_MARGIN : 0;
        for (const count = this.#strips.count(item, wider); state.strip < count && this.#stepsLeft-- > 0;) {
            const link = state.link ??= this.#after(this.#strips.head(item, wider, state.strip));
            if (!link || link.leastDepth >= item.x1 + item.y1 + wider) {
                state.link = undefined;
                state.strip++;
            } else if (this.#states[link.rank].visit !== PAINTED && precedes(this.#items[link.rank], item)) {
                return link.rank;
            } else {
                this.#passLink(rank);
            }
        }
        return undefined;
    }

    /**
     * How much it matters that one goes before the other.
     * @param {number} first
     * @param {number} second
     */
    #weight(first, second) {
        const a = this.#items[first], b = this.#items[second];
        return 2 * Number(outlineReaches(a, b) && outlineReaches(b, a)) + Number(first < second);
    }

    /**
     * Breaks a cycle at the pair whose order matters least.
     * @param {number} blocker It is on the stack, and the top waits for it.
     */
    #cutCycle(blocker) {
        const stack = this.#stack;
        let weakest = stack.length - 1, least = this.#weight(blocker, stack[weakest]);
        for (let at = weakest; least > 0 && stack[at] !== blocker; at--, this.#stepsLeft--) {
            const weight = this.#weight(stack[at], stack[at - 1]);
            if (weight < least) [least, weakest] = [weight, at - 1];
        }
        for (const rank of stack.splice(weakest + 1)) this.#states[rank].visit = UNSEEN;
        this.#passLink(stack[weakest]);
    }
}

/** @type {(items: Item[]) => Item[]} */
export const reorderByHeights = (items) => new Stacking(items).run();
