/** @import { Bitmap, Picture } from "./types.js" */

/** Making bitmaps yields to the event loop this often, so that the game keeps drawing. */
const SLICE_MS = 4;

/** A cache of bitmaps by stamp, which evicts the least recently used. */
export class BitmapCache {
    /** @type {Map<number, { bitmap: Bitmap, bytes: number }>} */
    #held = new Map();
    #makeBitmap;
    #isClosed = false;

    bytes = 0;

    /** @param {(picture: Picture) => Bitmap | Promise<Bitmap>} makeBitmap */
    constructor(makeBitmap) {
        this.#makeBitmap = makeBitmap;
    }

    /**
     * @param {number} stamp
     * @returns {Bitmap | undefined}
     */
    get(stamp) {
        return this.#held.get(stamp)?.bitmap;
    }

    /**
     * @param {number} limit
     * @returns {number[]} The most recently wanted.
     */
    stamps(limit) {
        return [...this.#held.keys()].slice(-limit);
    }

    /**
     * If one picture fails, the others are still kept.
     * @param {Map<number, Picture>} pictures By stamp.
     */
    async add(pictures) {
        const outcomes = [];
        let sliceStart = performance.now();
        for (const [stamp, picture] of pictures) {
            if (performance.now() - sliceStart > SLICE_MS) {
                await new Promise((resume) => setTimeout(resume));
                sliceStart = performance.now();
            }
            outcomes.push(this.#addOne(stamp, picture).then(() => undefined, (error) => ({ error })));
        }
        const failure = (await Promise.all(outcomes)).find(Boolean);
        if (failure) throw failure.error;
    }

    /**
     * Evicts the oldest until the rest fit. What is wanted stays, even beyond the budget.
     * @param {number} budget In bytes.
     * @param {Set<number>} wanted
     */
    trim(budget, wanted) {
        for (const stamp of wanted) {
            const entry = this.#held.get(stamp);
            if (!entry) continue;
            this.#held.delete(stamp);
            this.#held.set(stamp, entry);
        }
        for (const [stamp, { bitmap, bytes }] of this.#held) {
            if (this.bytes <= budget || wanted.has(stamp)) break;
            this.#held.delete(stamp);
            this.bytes -= bytes;
            bitmap.close?.();
        }
    }

    close() {
        this.#isClosed = true;
        this.trim(0, new Set());
    }

    /**
     * @param {number} stamp
     * @param {Picture} picture
     */
    async #addOne(stamp, picture) {
        const bitmap = await this.#makeBitmap(picture);
        if (this.#isClosed || this.#held.has(stamp)) {
            bitmap.close?.();
            return;
        }
        const bytes = picture.w * picture.h * 4;
        this.#held.set(stamp, { bitmap, bytes });
        this.bytes += bytes;
    }
}
