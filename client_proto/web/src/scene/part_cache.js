/** @import { Bitmap, Picture } from "../types.js" */
/** @import { List } from "./scenery_list.js" */
/** @import { Block } from "./terrain.js" */

/**
 * @typedef {object} Part A chunk's ground, an image, a list or a block of terrain.
 * @property {number} stamp
 * @property {number} w 0 unless it is a picture or a mask.
 * @property {number} h
 * @property {number} bytes Of all but its bitmap.
 * @property {number} round In which it was last used.
 * @property {Bitmap} [bitmap]
 * @property {Uint8Array} [mask] A bit for each pixel with ink, with each row on a new byte.
 * @property {boolean} [isSheet]
 * @property {List} [list]
 * @property {Block} [block]
 */
/** @typedef {Partial<Part> & { stamp: number, picture?: Picture }} NewPart */

/** Making bitmaps yields to the event loop this often, so that the game keeps drawing. */
const SLICE_MS = 4;

/** @type {(part: Part) => number} */
const bitmapBytes = ({ bitmap, w, h }) => (bitmap ? w * h * 4 : 0);

/** @type {(part: Part, x: number, y: number) => boolean} */
export const hasInk = ({ mask, w }, x, y) => !mask || (mask[y * ((w + 7) >> 3) + (x >> 3)] >> (x & 7) & 1) === 1;

/** Parts by stamp. The least recently used are evicted. */
export class PartCache {
    /** @type {Map<number, Part>} */
    #parts = new Map();
    #makeBitmap;
    #isClosed = false;
    #bytes = 0;

    bitmapBytes = 0;
    /** Parts that were used since this number last rose count as in view. */
    round = 0;

    /** @param {(picture: Picture) => Bitmap | Promise<Bitmap>} makeBitmap */
    constructor(makeBitmap) {
        this.#makeBitmap = makeBitmap;
    }

    /** @param {number} stamp */
    has(stamp) {
        return this.#parts.has(stamp);
    }

    /** @param {number} stamp */
    use(stamp) {
        const part = this.#parts.get(stamp);
        if (part) part.round = this.round;
        return part;
    }

    /**
     * The part, if it is a picture or a mask of this box's size.
     * @param {number} stamp
     * @param {import("./box.js").Box} box
     */
    useImage(stamp, box) {
        const part = this.use(stamp);
        return part?.w === box.x1 - box.x0 && part.h === box.y1 - box.y0 ? part : undefined;
    }

    /** @param {number} limit */
    stamps(limit) {
        return (this.#parts.size > limit ? this.#byAge().slice(-limit) : [...this.#parts.values()])
            .map(({ stamp }) => stamp);
    }

    /**
     * If one picture fails, the others are still kept.
     * @param {NewPart[]} parts
     */
    async add(parts) {
        const outcomes = [];
        let sliceStart = performance.now();
        for (const part of parts) {
            if (performance.now() - sliceStart > SLICE_MS) {
                await new Promise((resume) => setTimeout(resume));
                sliceStart = performance.now();
            }
            outcomes.push(this.#addOne(part).then(() => undefined, (error) => ({ error })));
        }
        const failure = (await Promise.all(outcomes)).find(Boolean);
        if (failure) throw failure.error;
    }

    /** @param {number} budget In bytes. What is in view stays even beyond it. */
    trim(budget) {
        if (this.#bytes <= budget) return;
        for (const part of this.#byAge()) {
            if (this.#bytes <= budget || part.round === this.round) break;
            this.#parts.delete(part.stamp);
            this.#count(part, -1);
            part.bitmap?.close?.();
        }
    }

    close() {
        this.#isClosed = true;
        this.round++;
        this.trim(0);
    }

    #byAge() {
        return [...this.#parts.values()].sort((a, b) => a.round - b.round);
    }

    /**
     * @param {Part} part
     * @param {number} sign
     */
    #count(part, sign) {
        this.bitmapBytes += sign * bitmapBytes(part);
        this.#bytes += sign * (bitmapBytes(part) + part.bytes);
    }

    /** @param {NewPart} given */
    async #addOne({ stamp, picture, w = 0, h = 0, bytes = 0, mask, isSheet, list, block }) {
        const bitmap = picture && await this.#makeBitmap(picture);
        if (this.#isClosed || this.#parts.has(stamp)) {
            bitmap?.close?.();
            return;
        }
        const part = { stamp, w, h, bytes, round: this.round, bitmap, mask, isSheet, list, block };
        this.#parts.set(stamp, part);
        this.#count(part, 1);
    }
}
