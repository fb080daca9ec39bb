// The shadows of one light, as client_proto/geometry/shadow_map.c casts them. Directions are measured along the
// diamond |x| + |y| = 1, in quarter turns from x towards y.
import { clamp } from "../projection.js";

/** @import { Terrain } from "./terrain.js" */

/** @typedef {{ x: number, y: number, radius: number }} Shape */
/**
 * @typedef {{ turn: number, ahead: number, first: number, end: number }} Wall A straight run of blocking tiles' sides
 * that face the light. It is counted in tiles from the light's own, as seen when looking along `turn`.
 */

/** Tiles further than this from a light cast no shadow. */
const REACH = 32;
const RAYS_FOR_A_TILE = 32;
const MAX_RAYS = 512;
const TAPS = 4;
// In tiles. Light enters a wall a little way, so that the wall's face is lit.
const LIT_DEPTH = 0.25;
const FADING_DEPTH = 0.45;
const TAP_SPACING = 0.12;
/** In tiles. It keeps a light off its tile's sides, where a wall would have no direction. */
const INSET = 2 ** -16;
/** In rays. It keeps rounding from leaving a gap where two walls meet. */
const OVERLAP = 1e-4;

/** @type {(source: Shape) => number} */
const reachOf = ({ radius }) => Math.min(Math.floor(radius) + 1, REACH);

/**
 * Lights with the same key have the same walls.
 * @type {(source: Shape) => string}
 */
export const wallsKey = (source) => `${Math.floor(source.x)} ${Math.floor(source.y)} ${reachOf(source)}`;

/**
 * The light's own tile never blocks it.
 * @type {(source: Shape, terrain: Terrain) => Wall[]}
 */
export function findWalls(source, terrain) {
    const x = Math.floor(source.x), y = Math.floor(source.y), reach = reachOf(source), side = 2 * reach + 1;
    const blocked = new Uint8Array(side * side), own = reach * side + reach, steps = [1, side, -1, -side, 1];
    const walls = [];
    for (let i = 0; i < blocked.length; i++) {
        if (i !== own && terrain.blocksLight(x + i % side - reach, y + Math.floor(i / side) - reach)) blocked[i] = 1;
    }
    for (let turn = 0; turn < 4; turn++) {
        for (let ahead = 1; ahead <= reach; ahead++) {
            for (let at = -reach, first = at; at <= reach + 1; at++) {
                const tile = own + ahead * steps[turn] + at * steps[turn + 1];
                if (at <= reach && blocked[tile] && !blocked[tile - steps[turn]]) continue;
                if (at > first) walls.push({ turn, ahead, first, end: at });
                first = at + 1;
            }
        }
    }
    return walls;
}

/** How far a light gets in each direction. */
export class Shadows {
    /** @type {number[]} */
    #depths = [];
    #nearest = Infinity;

    /**
     * @param {Shape} source
     * @param {Wall[]} walls
     */
    constructor(source, walls) {
        if (!walls.length) return;
        const reach = reachOf(source), rays = Math.min(RAYS_FOR_A_TILE * 2 ** Math.ceil(Math.log2(reach)), MAX_RAYS);
        const [x, y] = [source.x, source.y].map((place) => clamp(place - Math.floor(place), INSET, 1 - INSET));
        const quarter = rays / 4, behind = [x, y, 1 - x, 1 - y, x], depths = this.#depths = Array(rays).fill(Infinity);
        for (const { turn, ahead, first, end } of walls) {
            const gap = ahead - behind[turn], from = first - behind[turn + 1], to = end - behind[turn + 1];
            const last = quarter * to / (gap + Math.abs(to)) + OVERLAP - 0.5;
            for (let off = Math.ceil(quarter * from / (gap + Math.abs(from)) - OVERLAP - 0.5); off <= last; off++) {
                const slope = (off + 0.5) / (quarter - Math.abs(off + 0.5)), depth = gap * Math.sqrt(1 + slope * slope);
                const ray = (turn * quarter + off) & (rays - 1);
                if (depth >= reach - 0.001 || depth >= depths[ray]) continue;
                depths[ray] = depth;
                this.#nearest = Math.min(this.#nearest, depth);
            }
        }
    }

    /**
     * The part of the light that gets to a place this many tiles from it.
     * @param {number} dx
     * @param {number} dy
     */
    at(dx, dy) {
        const distance = Math.sqrt(dx * dx + dy * dy), rays = this.#depths.length;
        if (distance <= this.#nearest + LIT_DEPTH) return 1;
        // Several samples across the ray soften a shadow's edge. A whole turn is added to keep
        // their indices above 0.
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
