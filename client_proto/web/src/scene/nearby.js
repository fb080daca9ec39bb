import { BLOCK_SIZE, CHUNK_SIZE, MAX_LEVEL, chunksInWorld, gridToWorld } from "../projection.js";
import { boxAt, contains, meets, moved } from "./box.js";

/** @import { Rect } from "../types.js" */
/** @import { Box } from "./box.js" */
/** @import { HeldMap } from "./held_map.js" */
/** @import { Part } from "./part_cache.js" */
/** @import { List, SortedItem } from "./scenery_list.js" */

/**
 * @typedef {object} Ground A chunk's picture, or a part of one that stands in for another chunk.
 * @property {Box} box In the world.
 * @property {Part} [part]
 * @property {Rect} source
 * @property {List} [list]
 * @property {number} x The corner of the chunk that the list belongs to.
 * @property {number} y
 */
/** @typedef {{ item: SortedItem, x: number, y: number, reach: Box }} Thing Its anchor and reach are in the world. */

/** How many levels finer a stand-in may be. Each takes four times the blits. */
const FINER_LEVELS = 2;
/** At coarser levels the daemon sends only the terrain that is asked for. */
const MAX_TERRAIN_LEVEL = 2;
const CHUNK = boxAt(0, 0, CHUNK_SIZE, CHUNK_SIZE);

/** @type {(a: Thing, b: Thing) => number} */
const compareThings = ({ item: a }, { item: b }) => a.layer - b.layer || a.place - b.place
    || a.cell[0] + a.cell[1] - b.cell[0] - b.cell[1] || a.cell[0] - b.cell[0];

/**
 * All that is held for a range of chunks. It is gathered only when that range or the map has changed.
 * Older, coarser or finer pictures stand in for those that have not come.
 */
export class Nearby {
    #map;
    /** @type {number[][]} The cx and cy of the chunks that lack a part or are out of date. */
    #wanted = [];
    /** @type {Map<string, Thing>} A thing is in the list of every chunk that it reaches. */
    #things = new Map();

    /** @type {Ground[]} */
    grounds = [];
    /** @type {number[]} The request's field of that name. */
    held = [];

    /**
     * @param {HeldMap} map
     * @param {Box} range
     * @param {number} level
     */
    constructor(map, range, level) {
        this.#map = map;
        this.range = range;
        this.level = level;
        this.generation = map.generation;
        map.cache.round++;
        for (const { stamp } of map.preloaded) map.cache.use(stamp);
        /** The bx and by of blocks in this range that were evicted. */
        this.lostBlocks = level <= MAX_TERRAIN_LEVEL ? this.#keepTerrain() : [];
        for (let cy = range.y0; cy < range.y1; cy++) {
            for (let cx = range.x0; cx < range.x1; cx++) this.#addChunk(cx, cy);
        }
        /**
         * The things of the sorted layers, in the order in which the daemon gives them to its
         * sorter.
         */
        this.things = [...this.#things.values()].sort(compareThings);
    }

    /** @param {Box} range */
    isCurrent(range) {
        return !this.#wanted.some(([cx, cy]) => contains(range, cx, cy));
    }

    #keepTerrain() {
        const { grid, blocks, cache, lowest, highest } = this.#map;
        const world = chunksInWorld(this.range, this.level), lost = [];
        const w = grid.tileWidth * BLOCK_SIZE, h = grid.tileHeight * BLOCK_SIZE;
        for (const { x, y, list } of blocks.values()) {
            const top = gridToWorld(grid, { x: x * BLOCK_SIZE, y: y * BLOCK_SIZE }, highest);
            const box = boxAt(top.x - w / 2, top.y, w, h + highest - lowest);
            if (meets(box, world) && !cache.use(list)) lost.push([x, y]);
        }
        return lost;
    }

    /**
     * @param {number} cx
     * @param {number} cy
     */
    #addChunk(cx, cy) {
        const { level } = this;
        const own = this.#lookUp(level, cx, cy, 0);
        if (own?.isWhole && own.entry.version === this.#map.version) this.held.push(cx, cy, own.entry.edits);
        if (!own?.isWhole || !this.#map.isCurrent(own.entry)) this.#wanted.push([cx, cy]);
        for (let up = 0; level + up <= MAX_LEVEL; up++) {
            const found = up ? this.#lookUp(level, cx, cy, up) : own;
            if (!found?.hasGround) continue;
            this.#add(found.ground);
            return;
        }
        if (!this.#addFiner(level, cx, cy) && own) this.#add(own.ground);
    }

    /**
     * @param {number} level
     * @param {number} cx
     * @param {number} cy
     * @returns {boolean} Whether any is held.
     */
    #addFiner(level, cx, cy) {
        let isFound = false;
        for (let quarter = 0; quarter < 4 && level > 0 && this.level - level < FINER_LEVELS; quarter++) {
            const x = 2 * cx + (quarter & 1), y = 2 * cy + (quarter >> 1), found = this.#lookUp(level - 1, x, y, 0);
            if (found?.hasGround) this.#add(found.ground);
            if (found?.hasGround || this.#addFiner(level - 1, x, y)) isFound = true;
        }
        return isFound;
    }

    /**
     * The part of a chunk `up` levels coarser that covers this chunk.
     * @param {number} level
     * @param {number} cx
     * @param {number} cy
     * @param {number} up
     */
    #lookUp(level, cx, cy, up) {
        const parts = 1 << up, size = CHUNK_SIZE >> up, side = CHUNK_SIZE << (level + up);
        const entry = this.#map.chunk(level + up, Math.floor(cx / parts), Math.floor(cy / parts));
        if (!entry) return undefined;
        const part = this.#map.cache.useImage(entry.ground, CHUNK), { list, isWhole } = this.#map.useList(entry.list);
        const source = { x: (cx - entry.x * parts) * size, y: (cy - entry.y * parts) * size, w: size, h: size };
        const box = chunksInWorld(boxAt(cx, cy, 1, 1), level), hasGround = !!part || !entry.ground;
        const ground = { box, part, source, list, x: entry.x * side, y: entry.y * side };
        return { entry, ground, hasGround, isWhole: hasGround && isWhole };
    }

    /** @param {Ground} ground */
    #add(ground) {
        this.grounds.push(ground);
        for (const item of ground.list?.sorted ?? []) {
            const x = ground.x + item.x, y = ground.y + item.y, reach = moved(item.animation.reach, x, y);
            if (meets(reach, ground.box)) this.#things.set(item.id, { item, x, y, reach });
        }
    }
}
