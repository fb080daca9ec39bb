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
            const joins = batch && batch.layer === head.layer && batch.height_scale === head.height_scale;
            if (!batch || !joins || batch[this.#list].length === BATCH) {
                if (batch) yield batch;
                batch = { ...head, [this.#list]: [] };
            }
            batch[this.#list].push(item);
        }
        if (batch) yield batch;
    }
}

/** What was done to one map. As in the daemon, sprites and images outlive its replacement. */
class MapChanges {
    /** @type {Fields | undefined} */
    #source;
    #tiles = new Edits("tiles");
    #heights = new Edits("heights");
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
                break;
            case "set_tiles":
                this.#tiles.add(request, ([x, y]) => `${x} ${y} ${request.layer}`);
                break;
            case "set_heights":
                this.#heights.add(request, ([x, y]) => `${x} ${y}`);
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

    /** @returns {Generator<Fields>} */
    * requests() {
        if (this.#source) yield this.#source;
        yield* this.#tiles.requests();
        yield* this.#heights.requests();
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
        const changes = this.#maps.get(request.map) ?? new MapChanges();
        this.#maps.set(request.map, changes);
        // Revisions start again with the daemon.
        changes.record({ ...request, if_revision: undefined });
    }

    /** @returns {Generator<Fields>} The requests that bring a new daemon to the same state. */
    * requests() {
        for (const changes of this.#maps.values()) yield* changes.requests();
    }
}
