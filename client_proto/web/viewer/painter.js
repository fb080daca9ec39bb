/** @import { Client, Point } from "isobake" */
/** @import { Notices } from "./notices.js" */
/** @import { Picker } from "./picker.js" */

/**
 * @typedef {object} Stroke
 * @property {string} map
 * @property {string} layer
 * @property {number} tile
 * @property {Point[]} ahead Screen points that are yet to be painted.
 * @property {Point} [last] The tile that it has reached.
 * @property {Map<string, [x: number, y: number, tile: number]>} before What it painted over.
 */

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
    /** @type {Stroke[]} */
    #history = [];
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

    get canUndo() { return this.#history.length > 0; }

    /**
     * @param {Point} screen
     * @param {{ map: string, layer: string, tile: number }} brush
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

    undo() {
        this.end();
        this.#queue(async () => {
            const stroke = this.#history.at(-1);
            if (stroke) await this.#client.setTiles(stroke.map, [...stroke.before.values()], { layer: stroke.layer });
            this.#history.pop();
        });
    }

    forget() {
        this.keepOnly(undefined);
    }

    /** @param {string | undefined} map */
    keepOnly(map) {
        if (this.#stroke?.map !== map) this.end();
        this.#history = this.#history.filter((stroke) => stroke.map === map);
        this.#onChange();
    }

    /** @param {() => Promise<void>} task */
    #queue(task) {
        this.#work = this.#work.then(task).catch((error) => this.#notices.failed(error)).then(this.#onChange);
    }

    /** @param {Stroke} stroke */
    async #advance(stroke) {
        const { tile: reached } = await this.#picker.locate(/** @type {Point} */ (stroke.ahead.shift()));
        const passed = reached ? line(stroke.last ?? reached, reached) : [];
        const fresh = passed.filter(({ x, y }) => !stroke.before.has(`${x} ${y}`));
        stroke.last = reached;
        if (!fresh.length) return;

        const { map, layer, tile } = stroke;
        const old = await Promise.all(fresh.map((place) => this.#client.call("get_tiles", { map, layer, ...place })));
        await this.#client.setTiles(map, fresh.map(({ x, y }) => [x, y, tile]), { layer });
        if (!stroke.before.size) this.#history = [...this.#history.slice(1 - MAX_STROKES), stroke];
        fresh.forEach(({ x, y }, i) => stroke.before.set(`${x} ${y}`, [x, y, old[i].tiles[0]]));
    }
}
