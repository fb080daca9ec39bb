import { IsobakeError, asIsobakeError } from "./error.js";
import { Session } from "./session.js";
import { View } from "./view.js";

/** @import { ClientOptions, Fields, Hello, Reply, Sprite, Status, TileGrid, ViewOptions } from "./types.js" */

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * @param {ArrayLike<number>} tiles
 * @returns {Uint8Array}
 */
function toBytes(tiles) {
    if (tiles instanceof Uint8Array) return tiles;
    return Uint8Array.from(tiles, (tile, i) => {
        if (Number.isInteger(tile) && tile >= 0 && tile <= 255) return tile;
        throw new IsobakeError("bad_request", `tiles[${i}] is ${tile}, not a whole number from 0 to 255`);
    });
}

/**
 * A connection to a daemon that reconnects by itself. Calls may be made at once: they wait for the
 * daemon, take effect in the order made, and fail with an IsobakeError.
 *
 * Its events: `status`; `change` when one of its changes took effect or it came online; `restart`
 * once a new daemon has been given what the old one had; and `error` with an IsobakeError for
 * each part of that which was refused.
 */
export class Client extends EventTarget {
    #session;
    #isLocal;

    /**
     * @param {string} url Such as `ws://127.0.0.1:7412`.
     * @param {ClientOptions} [options]
     */
    constructor(url, { token, timeoutMs = 30_000, restore = true, WebSocket = globalThis.WebSocket } = {}) {
        super();
        if (!/^wss?:\/\//.test(url) || !URL.canParse(url)) {
            throw new IsobakeError("bad_request", `"${url}" is not a ws:// or wss:// URL`);
        }
        this.#isLocal = LOOPBACK.test(new URL(url).hostname);
        this.#session = new Session(url, { token, timeoutMs, restore, WebSocket }, this);
    }

    /** @returns {Status} */
    get status() { return this.#session.status; }

    /** @returns {Hello | undefined} What the daemon said of itself when last it was reached. */
    get hello() { return this.#session.hello; }

    /**
     * Any operation of the protocol. `fields` are copied, so the caller may change them at once.
     * @param {string} op
     * @param {Fields} [fields]
     * @param {{ timeoutMs?: number }} [options]
     * @returns {Promise<Reply>}
     */
    async call(op, fields = {}, { timeoutMs } = {}) {
        let request;
        try {
            request = { ...structuredClone(fields), op };
        } catch (error) {
            throw asIsobakeError(error, "bad_request");
        }
        return this.#session.call(request, timeoutMs);
    }

    /**
     * Replaces any map of that name.
     * @param {string} map
     * @param {(TileGrid | { generate: { seed: number } & Fields }) & Fields} source
     * @returns {Promise<Reply>}
     */
    async putMap(map, source) {
        return this.call("put_map", { ...source, map, tiles: source.tiles && toBytes(source.tiles) });
    }

    /**
     * @param {string} map
     * @param {string} file A Tiled map in the daemon's `--maps` folder.
     * @returns {Promise<Reply>}
     */
    loadMap(map, file) {
        return this.call("load_map", { map, file });
    }

    /**
     * @param {string} map
     * @returns {Promise<Reply>}
     */
    dropMap(map) {
        return this.call("drop_map", { map });
    }

    /**
     * @param {string} map
     * @param {[x: number, y: number, tile: number][]} tiles All are set, or none.
     * @param {{ layer?: string, if_revision?: number }} [options]
     * @returns {Promise<Reply>}
     */
    setTiles(map, tiles, options) {
        return this.call("set_tiles", { ...options, map, tiles });
    }

    /**
     * @param {string} map
     * @param {Sprite[]} sprites A known id is replaced.
     * @returns {Promise<Reply>}
     */
    putSprites(map, sprites) {
        return this.call("put_sprites", { map, sprites });
    }

    /**
     * @param {string} map
     * @param {([id: number | string, x: number, y: number] | Partial<Sprite>)[]} moves Other fields stay.
     * @returns {Promise<Reply>}
     */
    moveSprites(map, moves) {
        return this.call("move_sprites", { map, moves });
    }

    /**
     * @param {string} map
     * @param {(number | string)[]} ids
     * @returns {Promise<Reply>}
     */
    dropSprites(map, ids) {
        return this.call("drop_sprites", { map, ids });
    }

    /**
     * @param {string} map It need not exist yet.
     * @param {ViewOptions} [options]
     * @returns {View}
     */
    view(map, options = {}) {
        const format = options.format ?? (this.#isLocal ? "rgba" : "png");
        return new View(this.#session, this, map, { ...options, format });
    }

    /**
     * A client whose status is `unauthorized` tries again.
     * @param {string} token
     */
    setToken(token) {
        this.#session.setToken(token);
    }

    /** Fails the calls that are under way, and stops dialling. */
    close() {
        this.#session.close();
    }
}
