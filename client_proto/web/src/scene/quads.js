// A frame as quads on a few atlas pages, for WebGL and its like.
import { CHUNK_SIZE } from "../projection.js";
import { rectOf } from "./box.js";
import { WHITE, premultiply } from "./color.js";

/** @import { Batch, Blit, ComposedFrame, Face, LightPicture, Page, Upload } from "../frame_types.js" */
/** @import { Picture, Rect } from "../types.js" */

/** @typedef {{ page: Page, x: number, y: number }} Slot */
/** @typedef {{ page: Page, forChunks: boolean, shelves: { y: number, h: number, used: number }[] }} Packing */
/** @typedef {{ page: Page, blend: Batch["blend"], points: number[], texels: number[], color: number }} Quad */

/** Each picture has its edge repeated around it, so that a filter never reads a neighbour. */
const BORDER = 1;
const PAGE_SIDE = 4 * (CHUNK_SIZE + 2 * BORDER);
const WHITE_PIXEL = { format: "rgba", pixels: Uint8Array.of(255, 255, 255, 255), w: 1, h: 1 };

/** @type {(rect: Rect) => number[]} */
const cornersOf = ({ x, y, w, h }) => [x, y, x + w, y, x + w, y + h, x, y + h];

/** @type {(picture: Picture, area: Rect) => Uint8Array} */
function withBorder({ pixels, w: stride }, { x, y, w, h }) {
    const bordered = new Uint8Array((w + 2) * (h + 2) * 4);
    for (let row = 0, at = 0; row < h + 2; row++, at += (w + 2) * 4) {
        const from = ((y + Math.min(Math.max(row - 1, 0), h - 1)) * stride + x) * 4, end = at + w * 4;
        bordered.set(pixels.subarray(from, from + w * 4), at + 4);
        bordered.copyWithin(at, at + 4, at + 8).copyWithin(end + 4, end, end + 4);
    }
    return bordered;
}

/** @type {(packing: Packing, w: number, h: number) => Slot | undefined} */
function takeRoom({ page, shelves, forChunks }, w, h) {
    let shelf = shelves.find((each) => each.h >= h && 2 * each.h <= 3 * h + 16 && each.used + w <= page.w);
    if (!shelf) {
        const y = shelves.reduce((sum, each) => sum + each.h, 0);
        if (y + h > page.h || w > page.w) return undefined;
        // A little spare height lets the next frames of an animation in.
        shelves.push(shelf = { y, h: forChunks ? h : Math.min((h + 7) & -8, page.h - y), used: 0 });
    }
    shelf.used += w;
    return { page, x: shelf.used - w, y: shelf.y };
}

/** @type {(quads: Quad[]) => Batch[]} */
function batchesOf(quads) {
    const vertices = new Float32Array(quads.length * 16), colors = new Uint32Array(quads.length * 4), batches = [];
    for (let i = 0, first = 0; i < quads.length; i++) {
        const { page, blend, points, texels, color } = quads[i];
        for (let j = 0, at = i * 16; j < 8; j += 2) {
            vertices[at++] = points[j];
            vertices[at++] = points[j + 1];
            vertices[at++] = texels[j] / page.w;
            vertices[at++] = texels[j + 1] / page.h;
        }
        colors.fill(color, i * 4, i * 4 + 4);
        if (quads[i + 1]?.page === page && quads[i + 1].blend === blend) continue;
        const count = i + 1 - first, bytes = new Uint8Array(colors.buffer, first * 16, count * 16);
        batches.push({ page, blend, count, vertices: vertices.subarray(first * 16, i * 16 + 16), colors: bytes });
        first = i + 1;
    }
    return batches;
}

/** Packs pictures as frames first show them. When the pages are full, it starts again on the same pages. */
export class Atlas {
    /** @type {Packing[]} */
    #packings = [];
    /** @type {Map<number | string, Slot>} */
    #slots = new Map();
    /** @type {Upload[]} */
    #uploads = [];
    /** @type {Upload | undefined} */
    #light;
    #budget = 0;
    #isFull = false;

    /**
     * @param {ComposedFrame} frame Its bitmaps are raw pictures.
     * @param {number} budget In bytes of pages. The frame gets what it needs even beyond it.
     * @returns {{ batches: Batch[], uploads: Upload[] }}
     */
    pack(frame, budget) {
        [this.#uploads, this.#isFull] = [[], false];
        this.#budget = this.#slots.size ? budget : Infinity;
        const quads = this.#quadsOf(frame);
        if (!this.#isFull) return { batches: batchesOf(quads), uploads: this.#uploads };
        this.#slots.clear();
        this.#light = undefined;
        for (const { shelves } of this.#packings) shelves.length = 0;
        return this.pack(frame, budget);
    }

    /** @param {ComposedFrame} frame */
    #quadsOf({ ground, groundTints, light, sprites, viewport: { zoom, left, top } }) {
        /** @type {(blit: Blit, color?: number, flip?: boolean) => Quad} */
        const ofBlit = ({ bitmap, part, source, world }, color = WHITE, flip = false) => {
            // A sheet's frames lie apart, so that they do not bleed into each other.
            const area = part.isSheet ? source : { x: 0, y: 0, w: part.w, h: part.h };
            const key = part.isSheet ? `${part.stamp} ${area.x} ${area.y} ${area.w} ${area.h}` : part.stamp;
            const slot = this.#slotOf(key, /** @type {any} */ (bitmap), area);
            const x = slot.x + source.x - area.x, y = slot.y + source.y - area.y, { w, h } = source;
            const texels = cornersOf(flip ? { x: x + w, y, w: -w, h } : { x, y, w, h });
            // Edges are not rounded, so art that meets in the world meets on the screen.
            const points = cornersOf(rectOf(world)).map((edge, i) => edge * zoom - (i % 2 ? top : left));
            return { page: slot.page, blend: "over", points, texels, color };
        };
        return [
            ...ground.map((blit) => ofBlit(blit)),
            ...groundTints.map((face) => this.#ofFace(face, "multiply")),
            ...light ? [this.#ofLight(light)] : [],
            ...sprites.flatMap((sprite) => sprite.faces?.map((face) => this.#ofFace(face, "over"))
                ?? ofBlit(/** @type {Blit} */ (sprite), sprite.color, sprite.flip)),
        ];
    }

    /**
     * @param {Face} face
     * @param {Batch["blend"]} blend
     * @returns {Quad}
     */
    #ofFace({ points, color }, blend) {
        const { page, x, y } = this.#slotOf("white", WHITE_PIXEL, { x: 0, y: 0, w: 1, h: 1 });
        const texels = cornersOf({ x: x + 0.5, y: y + 0.5, w: 0, h: 0 });
        return { page, blend, points, texels, color: premultiply(color) };
    }

    /**
     * @param {LightPicture} light
     * @returns {Quad}
     */
    #ofLight({ pixels, w, h, target }) {
        const page = this.#light?.w === w && this.#light.h === h ? this.#light.page : { w, h };
        if (page !== this.#light?.page || pixels !== this.#light.pixels) {
            this.#uploads.push(this.#light = { page, x: 0, y: 0, w, h, pixels });
        }
        const texels = cornersOf({ x: 0, y: 0, w, h });
        return { page, blend: "multiply", points: cornersOf(target), texels, color: WHITE };
    }

    /**
     * @param {number | string} key
     * @param {Picture} picture
     * @param {Rect} area
     * @returns {Slot} Inside the border.
     */
    #slotOf(key, picture, area) {
        const known = this.#slots.get(key);
        if (known) return known;
        const w = area.w + 2 * BORDER, h = area.h + 2 * BORDER;
        const room = this.#findRoom(w, h, area.w === CHUNK_SIZE && area.h === CHUNK_SIZE);
        if (!room) return { page: this.#packings[0].page, x: 0, y: 0 };
        this.#uploads.push({ ...room, w, h, pixels: withBorder(picture, area) });
        const slot = { page: room.page, x: room.x + BORDER, y: room.y + BORDER };
        this.#slots.set(key, slot);
        return slot;
    }

    /**
     * @param {number} w
     * @param {number} h
     * @param {boolean} forChunks
     */
    #findRoom(w, h, forChunks) {
        for (const packing of this.#packings) {
            const slot = packing.forChunks === forChunks && takeRoom(packing, w, h);
            if (slot) return slot;
        }
        const page = { w: Math.max(PAGE_SIDE, w), h: Math.max(PAGE_SIDE, h) };
        const packing = { page, forChunks, shelves: [] };
        const bytes = [packing, ...this.#packings].reduce((sum, each) => sum + each.page.w * each.page.h * 4, 0);
        this.#isFull ||= bytes > this.#budget;
        if (this.#isFull) return undefined;
        this.#packings.push(packing);
        return takeRoom(packing, w, h);
    }
}
