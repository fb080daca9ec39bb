import { clamp } from "../projection.js";

/** @import { Terrain } from "./terrain.js" */

/** Tiles further than this from a light cast no shadow. */
const REACH = 32;
const RAYS_FOR_A_TILE = 32;
const MAX_RAYS = 512;
const TAPS = 4;
// In tiles. Light enters a wall a little way, so that the wall's face is lit.
const LIT_DEPTH = 0.25;
const FADING_DEPTH = 0.45;
const TAP_SPACING = 0.12;

/**
 * How far a ray gets. Neither part of its direction is 0, and the light's own tile never blocks it.
 * @type {(terrain: Terrain, from: { x: number, y: number }, dx: number, dy: number, reach: number) => number}
 */
function trace(terrain, from, dx, dy, reach) {
    const length = Math.sqrt(dx * dx + dy * dy), perX = length / Math.abs(dx), perY = length / Math.abs(dy);
    let x = Math.floor(from.x), y = Math.floor(from.y);
    let nextX = perX * (dx > 0 ? x + 1 - from.x : from.x - x), nextY = perY * (dy > 0 ? y + 1 - from.y : from.y - y);
    for (let depth; (depth = Math.min(nextX, nextY)) < reach - 0.001;) {
        if (nextX < nextY) {
            x += Math.sign(dx);
            nextX += perX;
        } else {
            y += Math.sign(dy);
            nextY += perY;
        }
        if (terrain.blocksLight(x, y)) return depth;
    }
    return Infinity;
}

/** The shadows of one light, as client_proto/geometry/shadow_map.c casts them: a ring of depths. */
export class Shadows {
    /** @type {number[]} By direction along the diamond |x| + |y| = 1. */
    #depths = [];
    #nearest = Infinity;

    /**
     * @param {{ x: number, y: number, radius: number }} source
     * @param {Terrain | undefined} terrain Undefined if nothing blocks light.
     */
    constructor(source, terrain) {
        if (!terrain) return;
        const reach = Math.min(Math.floor(source.radius) + 1, REACH);
        const rays = Math.min(RAYS_FOR_A_TILE * 2 ** Math.ceil(Math.log2(reach)), MAX_RAYS);
        for (let ray = 0; ray < rays; ray++) {
            const turn = 4 * (ray + 0.5) / rays, dx = Math.abs(turn - 2) - 1;
            this.#depths.push(trace(terrain, source, dx, turn < 2 ? 1 - Math.abs(dx) : Math.abs(dx) - 1, reach));
        }
        this.#nearest = Math.min(...this.#depths);
    }

    /**
     * The part of the light that gets to a place this many tiles from it.
     * @param {number} dx
     * @param {number} dy
     */
    at(dx, dy) {
        const distance = Math.sqrt(dx * dx + dy * dy), rays = this.#depths.length;
        if (distance <= this.#nearest + LIT_DEPTH) return 1;
        // Taps across the ray soften a shadow's edge. A whole turn more keeps each of them above 0.
        const quarter = rays / 4, scale = quarter / (Math.abs(dx) + Math.abs(dy));
        const middle = dy >= 0 ? 5 * quarter - dx * scale : 7 * quarter + dx * scale;
        let sum = 0;
        for (let tap = 0; tap < TAPS; tap++) {
            const depth = this.#depths[(middle + (tap - (TAPS - 1) / 2) * TAP_SPACING * scale) & (rays - 1)];
            sum += clamp(depth + LIT_DEPTH + FADING_DEPTH - distance, 0, FADING_DEPTH);
        }
        return sum / (TAPS * FADING_DEPTH);
    }
}
