// The light and fog of a view, as client_proto/geometry/light_map.c works them out: a small picture
// that multiplies the ground, and one colour for each sprite.
import { clamp } from "../projection.js";
import { areaOf, intersection, nearest } from "./box.js";
import { WHITE } from "./color.js";
import { FULL, FogWeights, areEqual, brightnessOf } from "./fog.js";
import { findHills, latticeOver } from "./light_lattice.js";
import { Shadows, findWalls, wallsKey } from "./shadows.js";

/** @import { Fog, LightPicture } from "../frame_types.js" */
/** @import { Box } from "./box.js" */
/** @import { Effects, Source } from "./effects.js" */
/** @import { Lattice } from "./light_lattice.js" */
/** @import { Placer } from "./placer.js" */
/** @import { Wall } from "./shadows.js" */
/** @import { Footprint } from "./terrain.js" */

/** @typedef {{ shadows: Shadows, lit: number[] }} Patch `lit` has the index and weight of each point that is. */

/** Further out, following the hills would take the terrain of thousands of blocks. */
const MAX_DRAPED_LEVEL = 3;

/** @type {(dx: number, dy: number, radius: number) => number} */
function falloff(dx, dy, radius) {
    const left = 1 - (dx * dx + dy * dy) / (radius * radius);
    return left > 0 ? left * left : 0;
}

/** @type {(value: number, weight: number) => number} */
const weighed = (value, weight) => (value * weight + FULL / 2) >> 8;

/** @type {(source: Source, shadows: Shadows, points: Box, step: number) => Patch} */
function patchOf({ x, y, radius }, shadows, points, step) {
    const reach = radius * Math.SQRT2 / step, column = (x - y) / step, row = (x + y) / step, lit = [];
    const [x0, y0, x1, y1] = [column - reach, row - reach, column + reach + 1, row + reach + 1].map(Math.floor);
    const box = intersection({ x0, y0, x1, y1 }, points), w = points.x1 - points.x0;
    for (let j = box.y0; j < box.y1; j++) {
        for (let i = box.x0; i < box.x1; i++) {
            const dx = (j + i) * step / 2 - x, dy = (j - i) * step / 2 - y, share = falloff(dx, dy, radius);
            const weight = share && nearest(share * shadows.at(dx, dy) * FULL);
            if (weight) lit.push(((j - points.y0) * w + i - points.x0) | 0, weight | 0);
        }
    }
    return { shadows, lit };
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
    /** @type {Map<string, Wall[]>} */
    #walls = new Map();
    #fogWeights = new FogWeights();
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
        const [patches, walls] = key === this.#key ? [this.#patches, this.#walls] : [];
        if (key !== this.#key) this.#hills = hasHills ? findHills(lattice, placer) : undefined;
        const points = this.#hills?.points ?? lattice.points;
        this.#patches = new Map();
        this.#walls = new Map();
        this.#lights = (light?.sources ?? []).map((source) => {
            const shape = `${source.x} ${source.y} ${source.radius}`, tile = wallsKey(source);
            const near = walls?.get(tile) ?? (hasShadows ? findWalls(source, terrain) : []);
            const patch = patches?.get(shape) ?? patchOf(source, new Shadows(source, near), points, lattice.step);
            this.#walls.set(tile, near);
            this.#patches.set(shape, patch);
            return { source, patch };
        });
        this.#key = map.wants.blocks.size ? "" : key;
        this.#ambient = light?.ambient ?? WHITE;
        this.#fog = fog;

        const { points: shown, across, down } = lattice, flat = this.#addUp(points, lattice);
        const pixels = this.#hills ? drape(flat, points, shown, this.#hills.rows) : flat, old = this.#pixels;
        if (!areEqual(pixels, old)) this.#pixels = pixels;
        const w = shown.x1 - shown.x0, h = shown.y1 - shown.y0;
        const x = (shown.x0 - 0.5) * across * zoom - left, y = (shown.y0 - 0.5) * down * zoom - top;
        return { pixels: this.#pixels, w, h, target: { x, y, w: w * across * zoom, h: h * down * zoom } };
    }

    /**
     * A sprite's light. Shadows are looked up at the footprint's nearest point to each source, so
     * that a wall is not in its own shadow.
     * @param {Footprint} footprint
     */
    colorOf(footprint) {
        const { x, y, w, d } = footprint, fog = this.#fog ? brightnessOf(this.#fog, footprint) : 1;
        let red = this.#ambient & 255, green = this.#ambient >> 8 & 255, blue = this.#ambient >> 16 & 255;
        for (const { source, patch } of this.#lights) {
            const across = x + w / 2 - source.x, down = y + d / 2 - source.y, { radius, color } = source;
            if (across * across + down * down >= radius * radius) continue;
            const dx = clamp(source.x, x, x + w) - source.x, dy = clamp(source.y, y, y + d) - source.y;
            const lit = falloff(across, down, radius) * patch.shadows.at(dx, dy);
            red += lit * (color & 255);
            green += lit * (color >> 8 & 255);
            blue += lit * (color >> 16 & 255);
        }
        const shown = (/** @type {number} */ sum) => nearest(Math.min(sum, 255) * fog);
        return 0xff000000 + (shown(red) | shown(green) << 8 | shown(blue) << 16);
    }

    /**
     * @param {Box} points
     * @param {Lattice} lattice
     */
    #addUp(points, { step }) {
        const pixels = new Uint8Array(areaOf(points) * 4), words = new Uint32Array(pixels.buffer);
        words.fill(this.#ambient | 0xff000000);
        for (const { source: { color }, patch: { lit } } of this.#lights) {
            const red = color & 255, green = color >> 8 & 255, blue = color >> 16 & 255;
            for (let i = 0; i < lit.length; i += 2) {
                const at = lit[i] * 4, weight = lit[i + 1];
                pixels[at] = Math.min(pixels[at] + weighed(red, weight), 255);
                pixels[at + 1] = Math.min(pixels[at + 1] + weighed(green, weight), 255);
                pixels[at + 2] = Math.min(pixels[at + 2] + weighed(blue, weight), 255);
            }
        }
        const fog = this.#fog ? this.#fogWeights.update(this.#fog, points, step) : [];
        for (let i = 0; i < fog.length; i++) {
            if (fog[i] === FULL) continue;
            for (let at = i * 4; at < i * 4 + 3; at++) pixels[at] = weighed(pixels[at], fog[i]);
        }
        return pixels;
    }
}
