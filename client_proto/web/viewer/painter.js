import { IsobakeError } from "isobake";

import { isOnMap } from "./cells.js";

/** @import { Client, Description, Point } from "isobake" */
/** @import { Notices } from "./notices.js" */
/** @import { Picker } from "./picker.js" */

/**
 * @typedef {object} Stroke
 * @property {string} map
 * @property {Description} description Of the map as it was loaded when the stroke began.
 * @property {number} layer
 * @property {number} tile
 * @property {Point[]} ahead Screen points that are yet to be painted.
 * @property {Point} [last] The tile that it has reached.
 * @property {Map<string, Point & { tile: number }>} before What it painted over.
 */

/** An undo gives up if other clients' edits get between its read and its write this often. */
const UNDO_TRIES = 8;

const MAX_STROKES = 200;
/** A leap further than this is not filled in, since the camera is then very far out. */
const MAX_LEAP = 256;

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]} The tiles after `from`, up to and with `to`.
 */
function line(from, to) {
    const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    if (steps === 0 || steps > MAX_LEAP) return [to];
    return Array.from({ length: steps }, (_, i) => ({
        x: Math.round(from.x + (to.x - from.x) * (i + 1) / steps),
        y: Math.round(from.y + (to.y - from.y) * (i + 1) / steps),
    }));
}

/** Turns strokes of the pointer into edits, one after another, and takes them back. */
export class Painter {
    #client;
    #picker;
    #notices;
    #onChange;
    /** @type {Map<string, Stroke[]>} By map. */
    #histories = new Map();
    /** @type {Stroke | undefined} */
    #stroke;
    #work = Promise.resolve();

    /**
     * @param {Client} client
     * @param {Picker} picker
     * @param {Notices} notices
     * @param {() => void} onChange Called when `canUndo` may have changed.
     */
    constructor(client, picker, notices, onChange) {
        this.#client = client;
        this.#picker = picker;
        this.#notices = notices;
        this.#onChange = onChange;
    }

    /**
     * @param {string} map
     * @returns {boolean}
     */
    canUndo(map) {
        return Boolean(this.#histories.get(map)?.length);
    }

    /**
     * @param {Point} screen
     * @param {Pick<Stroke, "map" | "description" | "layer" | "tile">} brush
     */
    begin(screen, brush) {
        this.#stroke = { ...brush, ahead: [], before: new Map() };
        this.extend(screen);
    }

    /** @param {Point} screen */
    extend(screen) {
        const stroke = this.#stroke;
        if (!stroke) return;
        // Behind a slow daemon, the stroke cuts corners rather than lag ever further.
        if (stroke.ahead.length > 8) stroke.ahead.pop();
        else this.#queue(() => this.#advance(stroke));
        stroke.ahead.push(screen);
    }

    end() {
        this.#stroke = undefined;
    }

    /** @param {string} map */
    undo(map) {
        this.end();
        this.#queue(async () => {
            const stroke = this.#histories.get(map)?.at(-1);
            for (let tries = 1; stroke; tries++) {
                try {
                    await this.#takeBack(stroke);
                    return;
                } catch (error) {
                    const isConflict = error instanceof IsobakeError && error.code === "conflict";
                    if (!isConflict || tries === UNDO_TRIES) throw error;
                }
            }
        });
    }

    forgetAll() {
        this.end();
        this.#histories.clear();
        this.#onChange();
    }

    /**
     * Ends a map's undo if it was loaded again since it was painted, and says so.
     * @param {string} map
     * @param {number} loadRevision
     * @returns {boolean} Whether it was.
     */
    forgetIfReloaded(map, loadRevision) {
        if (this.#stroke?.map !== map || this.#stroke.description.load_revision !== loadRevision) this.end();
        const painted = this.#histories.get(map)?.[0]?.description.load_revision ?? loadRevision;
        if (painted === loadRevision) return false;
        this.#histories.delete(map);
        this.#notices.say("The map was loaded again, so the painted tiles are gone and cannot be undone.");
        this.#onChange();
        return true;
    }

    /** @param {() => Promise<void>} task */
    #queue(task) {
        this.#work = this.#work.then(task).catch((error) => this.#notices.failed(error)).then(this.#onChange);
    }

    /**
     * @param {Stroke} stroke
     * @param {Point[]} places
     * @returns {Promise<number[]>} What its layer holds there now.
     */
    #read({ map, layer }, places) {
        return Promise.all(places.map(async ({ x, y }) =>
            (await this.#client.getTiles(map, { layer_index: layer, x, y })).tiles[0]));
    }

    /**
     * Restores the tiles that are still as the stroke left them, at one revision of the map.
     * @param {Stroke} stroke
     */
    async #takeBack(stroke) {
        const { map, layer } = stroke;
        const { revision, load_revision: loadRevision } = await this.#client.describe(map);
        if (this.forgetIfReloaded(map, loadRevision)) return;
        const painted = [...stroke.before.values()];
        const now = await this.#read(stroke, painted);
        const tiles = painted.filter((_, i) => now[i] === stroke.tile);
        await this.#client.setTiles(map, tiles, { layer_index: layer, if_revision: revision });
        this.#histories.get(map)?.pop();
        const kept = painted.length - tiles.length;
        if (kept) this.#notices.say(`Undo left alone ${kept} of ${painted.length} tiles, which were changed since.`);
    }

    /** @param {Stroke} stroke */
    async #advance(stroke) {
        const reached = (await this.#picker.locate(/** @type {Point} */ (stroke.ahead.shift())))?.tile;
        const passed = reached ? line(stroke.last ?? reached, reached) : [];
        const fresh = passed.filter((place) =>
            isOnMap(stroke.description, place) && !stroke.before.has(`${place.x} ${place.y}`));
        stroke.last = reached;
        if (!fresh.length) return;

        const { map, layer, tile } = stroke;
        const old = await this.#read(stroke, fresh);
        await this.#client.setTiles(map, fresh.map(({ x, y }) => [x, y, tile]), { layer_index: layer });
        const earlier = this.#histories.get(map) ?? [];
        if (!stroke.before.size) this.#histories.set(map, [...earlier.slice(1 - MAX_STROKES), stroke]);
        fresh.forEach(({ x, y }, i) => stroke.before.set(`${x} ${y}`, { x, y, tile: old[i] }));
    }
}
