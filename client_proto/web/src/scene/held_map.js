import { DEFAULT_GRID, chunksInWorld, Viewport } from "../projection.js";
import { NO_BOX, areaOf, encloses } from "./box.js";

/** @import { Fields } from "../types.js" */
/** @import { ViewRequest } from "../view_request.js" */
/** @import { Box } from "./box.js" */
/** @import { PartCache } from "./part_cache.js" */
/** @import { Layer, readScenery } from "./scenery_reply.js" */
/** @import { Sheet } from "./sheet.js" */
/** @import { HeldSprite } from "./sprite.js" */

/** @typedef {{ x: number, y: number, ground: number, list: number, version: number, edits: number }} Entry */

const MAX_ENTRIES = 16384;
/** The most parts of each kind that one request asks for. */
const MAX_WANTED = 1024;

/** @type {(level: number, cx: number, cy: number) => string} */
const chunkKey = (level, cx, cy) => `${level} ${cx} ${cy}`;

/**
 * Sets an entry. A full table drops the entry that was set longest ago.
 * @type {<K>(table: Map<K, Entry>, key: K, entry: Entry) => void}
 */
function put(table, key, entry) {
    table.delete(key);
    table.set(key, entry);
    if (table.size > MAX_ENTRIES) table.delete(/** @type {any} */ (table.keys().next().value));
}

/** What a view knows of its map. The pictures and lists themselves are in the cache. */
export class HeldMap {
    /** @type {Map<string, Entry>} */
    #chunks = new Map();
    /** @type {Map<number, Entry>} */
    #tiles = new Map();
    /** @type {Map<string, Entry>} */
    blocks = new Map();
    /** The part of the world for which `sprites` were listed. */
    #spritesBox = NO_BOX;
    #spritesThinned = false;
    #hasAllSprites = false;

    // From the last reply. The versions are 0 before the first.
    grid = DEFAULT_GRID;
    epoch = 0;
    revision = 0;
    spriteRevision = 0;
    version = 0;
    edits = 0;
    spritesVersion = 0;
    imagesVersion = 0;
    sortedBaked = false;
    hasPalette = false;
    lowest = 0;
    highest = 0;
    bounds = NO_BOX;
    /** @type {Layer[]} */
    layers = [];
    /** @type {Map<string, Sheet>} */
    sheets = new Map();
    /** @type {Sheet[]} Those that are kept even while nothing shows them. */
    preloaded = [];
    /** @type {Map<number | string, HeldSprite>} */
    sprites = new Map();

    /** Rises whenever a reply changes the chunks or the cache. */
    generation = 0;
    /** What the last frame lacked. */
    wants = {
        /** @type {Map<string, number[]>} */
        blocks: new Map(),
        /** @type {Set<number>} */
        tiles: new Set(),
        /** @type {Set<string>} */
        images: new Set(),
    };

    /** @param {PartCache} cache */
    constructor(cache) {
        this.cache = cache;
    }

    get hasWants() { return Object.values(this.wants).some(({ size }) => size); }

    /**
     * @param {number} level
     * @param {number} cx
     * @param {number} cy
     */
    chunk(level, cx, cy) {
        return this.#chunks.get(chunkKey(level, cx, cy));
    }

    /** @param {Entry} entry */
    isCurrent(entry) {
        return entry.version === this.version && entry.edits === this.edits;
    }

    /**
     * A thinned list serves no smaller part of the world, since that may have room for more.
     * @param {Box} world
     */
    hasSprites(world) {
        return this.#hasAllSprites
            || (encloses(this.#spritesBox, world) && (!this.#spritesThinned || encloses(world, this.#spritesBox)));
    }

    /**
     * A block of terrain. One that is out of date is asked for again, and serves meanwhile.
     * @param {number} bx
     * @param {number} by
     */
    block(bx, by) {
        const key = `${bx} ${by}`, entry = this.blocks.get(key);
        const block = entry && this.cache.use(entry.list)?.block;
        if (!block || !this.isCurrent(entry)) this.wants.blocks.set(key, [bx, by]);
        return block;
    }

    /**
     * @param {number} tile
     * @returns Null if the map has no such tile.
     */
    tileArt(tile) {
        const entry = this.#tiles.get(tile), isCurrent = entry?.version === this.version;
        if (isCurrent && !entry.list) return null;
        const { list, isWhole } = this.useList(entry?.list ?? 0);
        if (!isCurrent || !isWhole) this.wants.tiles.add(tile);
        return list?.animations[0];
    }

    /**
     * Marks a list and its images as used.
     * @param {number} stamp
     */
    useList(stamp) {
        const list = this.cache.use(stamp)?.list;
        let isWhole = !stamp || !!list;
        for (const { frames } of list?.animations ?? []) {
            for (const each of frames) if (each.stamp && !this.cache.useImage(each.stamp, each.box)) isWhole = false;
        }
        return { list, isWhole };
    }

    /** @returns {Fields} The fields of `scenery` that say what is known and what is wanted. */
    requestFields() {
        const { blocks, tiles, images } = this.wants;
        return {
            version: this.version,
            sprites_version: this.spritesVersion,
            images_version: this.imagesVersion,
            want_terrain: [...blocks.values()].slice(0, MAX_WANTED).flat(),
            want_tiles: [...tiles].slice(0, MAX_WANTED),
            want_images: [...images].slice(0, MAX_WANTED),
        };
    }

    /**
     * @param {ReturnType<typeof readScenery>} scenery Its parts are in the cache.
     * @param {ViewRequest} view That was asked for.
     * @param {number} preloadBytes Likewise.
     */
    take(scenery, view, preloadBytes) {
        const { grid, header, level, chunks, sheets, parts } = scenery;
        const { version, edits } = header;
        if (parts.length || chunks.length || sheets || version !== this.version || edits !== this.edits) {
            this.generation++;
        }
        if (grid.tileWidth !== this.grid.tileWidth || grid.tileHeight !== this.grid.tileHeight) {
            this.grid = grid;
            this.#chunks.clear();
        }
        Object.assign(this, header);
        this.layers = scenery.layers ?? this.layers;
        if (scenery.sprites) {
            this.sprites = scenery.sprites;
            this.#spritesThinned = scenery.spritesThinned;
            this.#hasAllSprites = scenery.allSprites;
        }
        this.#spritesBox = chunksInWorld(new Viewport(grid, view.camera, view.viewport).range(), level);
        if (sheets) this.#takeSheets(sheets, preloadBytes);

        for (const { cx: x, cy: y, ground, list, isUnchanged, isPending, isStandIn } of chunks) {
            const old = this.chunk(level, x, y);
            // A list goes with its ground, so both stay until the new ground is baked.
            if (isUnchanged ? !old : isPending && old && this.cache.has(old.ground)) continue;
            // A stand-in belongs to no version, so it is asked for again.
            const age = { version: isStandIn ? 0 : version, edits };
            put(this.#chunks, chunkKey(level, x, y), { x, y, ground, list, ...isUnchanged && old, ...age });
        }
        const entry = { x: 0, y: 0, ground: 0, version, edits };
        for (const [x, y, list] of scenery.blocks) put(this.blocks, `${x} ${y}`, { ...entry, x, y, list });
        for (const [tile, list] of scenery.tiles) put(this.#tiles, tile, { ...entry, list });
    }

    /**
     * @param {Sheet[]} sheets
     * @param {number} room
     */
    #takeSheets(sheets, room) {
        this.sheets = new Map(sheets.map((sheet) => [sheet.name, sheet]));
        this.preloaded = [];
        for (const sheet of sheets) {
            const bytes = areaOf(sheet.ink) * 4;
            if (bytes > room) continue;
            room -= bytes;
            this.preloaded.push(sheet);
        }
    }
}
