/** @import { Fields } from "./types.js" */

const BATCH = 16_384;
const APPEARANCES = ["color", "image", "tile"];

/**
 * @param {Fields} request
 * @returns {boolean}
 */
export function replacesMap({ op }) {
    return op === "put_map" || op === "load_map";
}

/** Items of a request's list, of which only the latest under each key matters. */
class Edits {
    /** @type {Map<unknown, { head: Fields, item: any }>} The oldest first, each with its request's other fields. */
    #entries = new Map();
    #list;

    /** @param {string} list The request's field that holds the items. */
    constructor(list) {
        this.#list = list;
    }

    /**
     * @param {Fields} request
     * @param {(item: any) => unknown} keyOf
     */
    add(request, keyOf) {
        const { [this.#list]: items, ...head } = request;
        for (const item of items) {
            const key = keyOf(item);
            this.#entries.delete(key);
            this.#entries.set(key, { head, item });
        }
    }

    /**
     * @param {unknown} key
     * @returns {any}
     */
    find(key) {
        return this.#entries.get(key)?.item;
    }

    /** @param {unknown[]} [keys] By default all. */
    drop(keys) {
        if (keys) keys.forEach((key) => this.#entries.delete(key));
        else this.#entries.clear();
    }

    /** @returns {Generator<Fields>} The items in order, batched into as few requests as possible. */
    * requests() {
        /** @type {Fields | undefined} */
        let batch;
        for (const { head, item } of this.#entries.values()) {
            const joins = batch && JSON.stringify({ ...batch, [this.#list]: undefined }) === JSON.stringify(head);
            if (!batch || !joins || batch[this.#list].length === BATCH) {
                if (batch) yield batch;
                batch = { ...head, [this.#list]: [] };
            }
            batch[this.#list].push(item);
        }
        if (batch) yield batch;
    }
}

/**
 * @param {any} edit An entry of `set_tiles`.
 * @param {Fields} request
 * @returns {string} The same for entries that set the same cells.
 */
function cellsOf(edit, request) {
    const { x, y, w = 1, h = 1, layer } = Array.isArray(edit) ? { x: edit[0], y: edit[1], layer: edit[3] } : edit;
    return JSON.stringify([x, y, w, h, layer ?? request.layer_index ?? request.layer, request.tiled_cells]);
}

/**
 * Changes to objects, in order. A put changes only the fields that it gives, so it replaces just an
 * earlier one that gave the same fields, and never the first, which may have made the object.
 */
class ObjectChanges {
    /** @type {Map<number, { first: Fields, later: Map<string, Fields> }>} By id. */
    #puts = new Map();
    /** @type {Map<number, Fields | undefined>} Each with the put that it needs to be a known id, if any. */
    #drops = new Map();

    /** @param {Fields} request */
    put({ objects, ...head }) {
        for (const object of objects) {
            const request = { ...head, objects: [object] };
            const known = this.#puts.get(object.id);
            const fields = JSON.stringify([Object.keys(object), Object.keys(object.properties ?? {})]);
            known?.later.delete(fields);
            known?.later.set(fields, request);
            if (!known) this.#puts.set(object.id, { first: request, later: new Map() });
        }
    }

    /** @param {number[]} ids */
    drop(ids) {
        for (const id of ids) {
            if (!this.#drops.has(id)) this.#drops.set(id, this.#puts.get(id)?.first);
            this.#puts.delete(id);
        }
    }

    /**
     * @param {string} map
     * @returns {Generator<Fields>}
     */
    * requests(map) {
        for (const put of this.#drops.values()) if (put) yield put;
        if (this.#drops.size) yield { op: "drop_objects", map, ids: [...this.#drops.keys()] };
        for (const { first, later } of this.#puts.values()) yield* [first, ...later.values()];
    }
}

/** What was done to one map. As in the daemon, sprites and images outlive its replacement. */
class MapChanges {
    /** @type {Fields | undefined} */
    #source;
    #tiles = new Edits("tiles");
    #heights = new Edits("heights");
    #objects = new ObjectChanges();
    #sprites = new Edits("sprites");
    /** @type {Map<string, Fields>} */
    #images = new Map();

    /** @param {Fields} request */
    record(request) {
        switch (request.op) {
            case "put_map":
            case "load_map":
                this.#source = request;
                this.#tiles.drop();
                this.#heights.drop();
                this.#objects = new ObjectChanges();
                break;
            case "set_tiles":
                this.#tiles.add(request, (edit) => cellsOf(edit, request));
                break;
            case "set_heights":
                this.#heights.add(request, ([x, y]) => `${x} ${y}`);
                break;
            case "put_objects":
                this.#objects.put(request);
                break;
            case "drop_objects":
                this.#objects.drop(request.ids);
                break;
            case "put_image":
                this.#images.set(request.image, request);
                break;
            case "drop_image":
                this.#images.delete(request.image);
                break;
            case "put_sprites":
                this.#sprites.add(request, ({ id }) => id);
                break;
            case "move_sprites":
                for (const move of request.moves) this.#move(move);
                break;
            case "drop_sprites":
                this.#sprites.drop(request.all ? undefined : request.ids);
                break;
        }
    }

    /**
     * @param {string} map
     * @returns {Generator<Fields>}
     */
    * requests(map) {
        if (this.#source) yield this.#source;
        yield* this.#tiles.requests();
        yield* this.#heights.requests();
        yield* this.#objects.requests(map);
        yield* this.#images.values();
        yield* this.#sprites.requests();
    }

    /** @param {Fields | [id: unknown, x: number, y: number]} move */
    #move(move) {
        const given = Array.isArray(move) ? { id: move[0], x: move[1], y: move[2] } : move;
        const fields = Object.entries(given).filter(([, value]) => value !== undefined && value !== null);
        const sprite = this.#sprites.find(given.id);
        if (!sprite) return;
        if (fields.some(([name]) => APPEARANCES.includes(name))) APPEARANCES.forEach((name) => delete sprite[name]);
        Object.assign(sprite, Object.fromEntries(fields));
    }
}

/** The changes that a daemon has accepted, less those that later ones undid. */
export class ChangeLog {
    /** @type {Map<string, MapChanges>} By map. */
    #maps = new Map();
    /** @type {Map<string, Fields>} The puts of shared tilesets and images, by kind and name. */
    #shared = new Map();

    /**
     * @param {Fields} request
     * @returns {boolean}
     */
    static isChange({ op }) {
        return /^(put|set|load|move|drop)_/.test(op);
    }

    /** @param {Fields} request The log keeps it, and may change it. */
    record(request) {
        if (request.op === "drop_map") {
            this.#maps.delete(request.map);
            return;
        }
        if (request.map === undefined) {
            const key = request.tileset === undefined ? `image ${request.image}` : `tileset ${request.tileset}`;
            if (request.op.startsWith("put_")) this.#shared.set(key, request);
            else this.#shared.delete(key);
            return;
        }
        const changes = this.#maps.get(request.map) ?? new MapChanges();
        this.#maps.set(request.map, changes);
        // Revisions start again with the daemon.
        changes.record({ ...request, if_revision: undefined, tilesets: request.tilesets?.map(this.#embed, this) });
    }

    /**
     * A map keeps a shared tileset as it was when the map was made.
     * @param {Fields} listed
     * @returns {Fields}
     */
    #embed(listed) {
        const shared = this.#shared.get(`tileset ${listed.tileset}`);
        return shared ? { ...shared, first_tile: listed.first_tile, op: undefined, tileset: undefined } : listed;
    }

    /** @returns {Generator<Fields>} The requests that bring a new daemon to the same state. */
    * requests() {
        yield* this.#shared.values();
        for (const [map, changes] of this.#maps) yield* changes.requests(map);
    }
}
