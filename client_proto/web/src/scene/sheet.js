// Which part of its image a sprite shows, and where. An image that is no sheet is a sheet of one frame.
import { NO_BOX, boxAt, encloses, intersection, isEmpty, mirrored, moved } from "./box.js";
import { ByteReader } from "./byte_reader.js";
import { listOf, refuse, whole } from "./checks.js";
import { clamp } from "../projection.js";

/** @import { Fields } from "../types.js" */
/** @import { Box } from "./box.js" */
/** @import { HeldSprite } from "./sprite.js" */

export const MAX_IMAGE_SIDE = 4096;
const FACINGS = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
const encoder = new TextEncoder();

/** @type {(name: unknown) => number} */
export function readFacing(name) {
    const facing = FACINGS.indexOf(/** @type {string} */ (name));
    return facing >= 0 ? facing : refuse(`facing '${String(name)}' is none of ${FACINGS.join(", ")}`);
}

/**
 * The way that something looks on the screen while it takes this step on the grid.
 * @type {(dx: number, dy: number) => string}
 */
export const facingOf = (dx, dy) => FACINGS[Math.round(Math.atan2(dx - dy, -dx - dy) / (Math.PI / 4)) & 7];

/**
 * The FNV-1a hash by which the daemon's sprites name an animation.
 * @type {(name: string) => number}
 */
const keyOf = (name) =>
    encoder.encode(name).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0 || 1;

/**
 * The nearest art, mirrored if that is nearer. Ties go to art that looks to the side, then to unmirrored art.
 * @type {(turns: number[], wanted: number) => { index: number, flip: boolean }}
 */
function chooseFacing(turns, wanted) {
    let best = { index: 0, flip: false }, least = Infinity;
    for (const [index, turn] of turns.entries()) {
        for (const flip of [false, true]) {
            const apart = (wanted + (flip ? turn : -turn)) & 7;
            const cost = 4 * Math.min(apart, 8 - apart) + 2 * Number(turn % 4 === 0) + Number(flip);
            if (cost < least) [best, least] = [{ index, flip }, cost];
        }
    }
    return best;
}

export class Sheet {
    #frameW;
    #frameH;
    #columns;
    #frameInk;
    #facings;
    #first;
    /** @type {Map<string | number, { first: number, count: number, frameMs: number, step: number, once: boolean }>} */
    #animations = new Map();

    /** @param {Fields} fields A member of the reply's `sheets`. */
    constructor(fields) {
        this.name = String(fields.name);
        this.stamp = whole(fields.stamp, "a sheet's stamp");
        this.w = whole(fields.w, "a sheet's w", 1, MAX_IMAGE_SIDE);
        this.h = whole(fields.h, "a sheet's h", 1, MAX_IMAGE_SIDE);
        this.anchor = fields.anchor ? [0, 1].map((i) => whole(fields.anchor[i], "anchor", -1e9, 1e9)) : undefined;
        this.#frameW = whole(fields.frame_width, "frame_width", 1, this.w);
        this.#frameH = whole(fields.frame_height, "frame_height", 1, this.h);
        this.#columns = Math.floor(this.w / this.#frameW);

        const frames = this.#columns * Math.floor(this.h / this.#frameH);
        const reader = new ByteReader(fields.ink, "a sheet's ink");
        const readInk = (/** @type {Box} */ within) => {
            const ink = boxAt(reader.u16(), reader.u16(), reader.u16(), reader.u16());
            return encloses(within, ink) ? ink : refuse("ink lies outside its sheet");
        };
        reader.expect((frames + 1) * 8);
        /** The part of the image that the picture of `stamp` holds. */
        this.ink = readInk(boxAt(0, 0, this.w, this.h));
        this.#frameInk = Array.from({ length: frames }, () => readInk(this.ink));

        const turns = listOf(fields.facings, "facings", FACINGS.length).map(readFacing);
        this.#facings = FACINGS.map((_, wanted) => chooseFacing(turns, wanted));
        const still = { name: "", first: 0, count: 1, frame_ms: 1, facing_step: this.#columns };
        for (const each of listOf(fields.animations, "animations").length ? fields.animations : [still]) {
            const step = whole(each.facing_step, "facing_step", 1), count = whole(each.count, "count", 1);
            const first = whole(each.first, "first", 0, frames - count - Math.max(turns.length - 1, 0) * step);
            const animation = { first, count, step, frameMs: whole(each.frame_ms, "frame_ms", 1), once: !!each.once };
            this.#animations.set(each.name, animation).set(keyOf(each.name), animation);
        }
        [this.#first] = this.#animations.values();
    }

    /** @param {HeldSprite} sprite Throws if it asks for what the sheet lacks. */
    check({ animation, source }) {
        if (animation && !this.#animations.has(animation)) refuse(`its image has no animation '${animation}'`);
        if (source && !encloses(boxAt(0, 0, this.w, this.h), source)) {
            refuse(`source reaches beyond its image of ${this.w}x${this.h}`);
        }
    }

    /**
     * @param {HeldSprite} sprite
     * @param {number} timeMs
     * @returns {{ source: Box, box: Box, top: number, flip: boolean }} `source` is in the picture of `stamp`. `box`
     * is from the sprite's anchor, and so is `top`, the highest that any frame may reach.
     */
    show(sprite, timeMs) {
        let frame = sprite.source, ink = this.ink, { flip } = sprite;
        if (!frame) {
            const number = this.#frameNumber(sprite, timeMs), row = Math.floor(number / this.#columns);
            frame = boxAt(number % this.#columns * this.#frameW, row * this.#frameH, this.#frameW, this.#frameH);
            ink = this.#frameInk[number];
            flip = flip !== this.#facings[sprite.facing].flip;
        }
        ink = intersection(ink, frame);
        if (isEmpty(ink)) return { source: NO_BOX, box: NO_BOX, top: 0, flip };
        const w = frame.x1 - frame.x0;
        const [x, y] = this.anchor ?? [w >> 1, frame.y1 - frame.y0];
        const box = moved(ink, -frame.x0 - x, -frame.y0 - y);
        return {
            source: moved(ink, -this.ink.x0, -this.ink.y0),
            box: flip ? mirrored(box, this.anchor ? 0 : w % 2) : box,
            top: sprite.source || this.#frameInk.length === 1 ? box.y0 : -y,
            flip,
        };
    }

    /**
     * @param {HeldSprite} sprite
     * @param {number} timeMs
     */
    #frameNumber({ animation, facing, startMs }, timeMs) {
        const { first, count, frameMs, step, once } = this.#animations.get(animation) ?? this.#first;
        const tick = Math.floor((timeMs - startMs) / frameMs);
        const phase = once ? clamp(tick, 0, count - 1) : (tick % count + count) % count;
        return first + this.#facings[facing].index * step + phase;
    }
}
