// The light and fog of a view, as client_proto/geometry/light_map.c works them out: a small picture
// that multiplies the ground, and one colour for each sprite.
import { clamp } from "../projection.js";
import { areaOf, intersection, nearest } from "./box.js";
import { WHITE } from "./color.js";
import { brightnessAt, brightnessOf } from "./fog.js";
import { findHills, latticeOver } from "./light_lattice.js";
import { Shadows } from "./shadows.js";

/** @import { Fog, LightPicture } from "../frame_types.js" */
/** @import { Box } from "./box.js" */
/** @import { Effects, Source } from "./effects.js" */
/** @import { Lattice } from "./light_lattice.js" */
/** @import { Placer } from "./placer.js" */
/** @import { Footprint } from "./terrain.js" */

/** @typedef {{ shadows: Shadows, box: Box, weights: Uint16Array }} Patch One light's share of the lattice. */

const FULL = 256;
/** Further out, following the hills would take the terrain of thousands of blocks. */
const MAX_DRAPED_LEVEL = 3;

/** @type {(dx: number, dy: number, radius: number) => number} */
const falloff = (dx, dy, radius) => (radius ? Math.max(1 - (dx * dx + dy * dy) / (radius * radius), 0) ** 2 : 0);

/** @type {(value: number, weight: number) => number} */
const weighed = (value, weight) => (value * weight + FULL / 2) >> 8;

/** @type {(source: Source, shadows: Shadows, points: Box, step: number) => Patch} */
function patchOf({ x, y, radius }, shadows, points, step) {
    const reach = radius * Math.SQRT2 / step, column = (x - y) / step, row = (x + y) / step;
    const [x0, y0, x1, y1] = [column - reach, row - reach, column + reach + 1, row + reach + 1].map(Math.floor);
    const box = intersection({ x0, y0, x1, y1 }, points), weights = new Uint16Array(areaOf(box));
    for (let j = box.y0, at = 0; j < box.y1; j++) {
        for (let i = box.x0; i < box.x1; i++, at++) {
            const dx = (j + i) * step / 2 - x, dy = (j - i) * step / 2 - y, lit = falloff(dx, dy, radius);
            if (lit) weights[at] = nearest(lit * shadows.at(dx, dy) * FULL);
        }
    }
    return { shadows, box, weights };
}

/**
 * Moves each point's light to where its ground shows.
 * @type {(pixels: Uint8Array, points: Box, shown: Box, rows: Float32Array) => Uint8Array}
 */
function drape(pixels, points, shown, rows) {
    const w = points.x1 - points.x0, last = (points.y1 - points.y0 - 1) * FULL - 1;
    const draped = new Uint8Array(rows.length * 4);
    for (let i = 0; i < rows.length; i++) {
        const at = clamp(Math.trunc(rows[i] * FULL) + (shown.y0 - points.y0) * FULL, 0, last);
        const upper = ((at >> 8) * w + i % w) * 4, weight = at & 255;
        for (let c = 0; c < 4; c++) {
            draped[i * 4 + c] = (pixels[upper + c] * (FULL - weight) + pixels[upper + w * 4 + c] * weight) >> 8;
        }
    }
    return draped;
}

/** It keeps what it worked out for the hills and for each light, so only the lights that moved cost in full. */
export class LightMap {
    #key = "";
    /** @type {ReturnType<typeof findHills> | undefined} */
    #hills;
    /** @type {Map<string, Patch>} */
    #patches = new Map();
    /** @type {{ source: Source, patch: Patch }[]} */
    #lights = [];
    #ambient = WHITE;
    /** @type {Fog | undefined} */
    #fog;
    /** @type {Uint8Array} */
    #pixels = new Uint8Array();

    /**
     * @param {Effects} effects
     * @param {Placer} placer
     * @param {boolean} hasShadows
     * @returns {LightPicture} Its pixels are the same array for as long as they do not change.
     */
    update({ light, fog }, placer, hasShadows) {
        const { map, terrain, viewport: { zoom, left, top, level } } = placer;
        const lattice = latticeOver(placer), hasHills = !terrain.isFlat && level <= MAX_DRAPED_LEVEL;
        const key = JSON.stringify([lattice, hasHills, hasShadows, map.version, map.edits]);
        const kept = key === this.#key ? this.#patches : new Map();
        if (key !== this.#key) this.#hills = hasHills ? findHills(lattice, placer) : undefined;
        const points = this.#hills?.points ?? lattice.points;
        this.#patches = new Map();
        this.#lights = (light?.sources ?? []).map((source) => {
            const shape = `${source.x} ${source.y} ${source.radius}`;
            const patch = kept.get(shape)
                ?? patchOf(source, new Shadows(source, hasShadows ? terrain : undefined), points, lattice.step);
            this.#patches.set(shape, patch);
            return { source, patch };
        });
        this.#key = map.wants.blocks.size ? "" : key;
        this.#ambient = light?.ambient ?? WHITE;
        this.#fog = fog;

        const { points: shown, across, down } = lattice, flat = this.#addUp(points, lattice);
        const pixels = this.#hills ? drape(flat, points, shown, this.#hills.rows) : flat, old = this.#pixels;
        let same = 0;
        while (same < pixels.length && pixels[same] === old[same]) same++;
        if (same < Math.max(pixels.length, old.length)) this.#pixels = pixels;
        const w = shown.x1 - shown.x0, h = shown.y1 - shown.y0;
        const x = (shown.x0 - 0.5) * across * zoom - left, y = (shown.y0 - 0.5) * down * zoom - top;
        return { pixels: this.#pixels, w, h, target: { x, y, w: w * across * zoom, h: h * down * zoom } };
    }

    /**
     * Shadows are looked up at the footprint's nearest point, so a wall is not in its own.
     * @param {Footprint} footprint
     */
    colorOf(footprint) {
        const { x, y, w, d } = footprint, fog = this.#fog ? brightnessOf(this.#fog, footprint) : 1;
        const sums = [this.#ambient & 255, this.#ambient >> 8 & 255, this.#ambient >> 16 & 255];
        for (const { source, patch } of this.#lights) {
            const share = falloff(x + w / 2 - source.x, y + d / 2 - source.y, source.radius);
            if (!share) continue;
            const dx = clamp(source.x, x, x + w) - source.x, dy = clamp(source.y, y, y + d) - source.y;
            const lit = share * patch.shadows.at(dx, dy);
            for (let c = 0; c < 3; c++) sums[c] += lit * (source.color >> 8 * c & 255);
        }
        return sums.reduce((color, sum, c) => color + (nearest(Math.min(sum, 255) * fog) << 8 * c), 0xff000000);
    }

    /**
     * @param {Box} points
     * @param {Lattice} lattice
     */
    #addUp(points, { step }) {
        const w = points.x1 - points.x0, fog = this.#fog;
        // It stops at white by itself.
        const sums = new Uint8ClampedArray(areaOf(points) * 4);
        new Uint32Array(sums.buffer).fill(this.#ambient | 0xff000000);
        for (const { source: { color }, patch: { box, weights } } of this.#lights) {
            for (let j = box.y0, from = 0; j < box.y1; j++) {
                for (let i = box.x0, at = ((j - points.y0) * w + i - points.x0) * 4; i < box.x1; i++, from++, at += 4) {
                    for (let c = 0; c < 3; c++) sums[at + c] += weighed(color >> 8 * c & 255, weights[from]);
                }
            }
        }
        for (let j = points.y0, at = 0; fog && j < points.y1; j++) {
            for (let i = points.x0; i < points.x1; i++, at += 4) {
                const weight = nearest(FULL * brightnessAt(fog, (j + i) * step / 2, (j - i) * step / 2));
                for (let c = 0; c < 3; c++) sums[at + c] = weighed(sums[at + c], weight);
            }
        }
        return new Uint8Array(sums.buffer);
    }
}
