import { IsobakeError } from "isobake";

import { find, make } from "./dom.js";

/** @import { Client, Point } from "isobake" */
/** @import { Brush } from "./brush.js" */
/** @import { Description, Scene } from "./scene.js" */

/**
 * @typedef {object} Hit
 * @property {Point} tile
 * @property {number[]} elevations Of its four corners, row by row.
 * @property {string[]} details
 */

/** Tiled keeps a tile's flips in the bits above. */
const TILE_IDS = 2 ** 28;

/**
 * @param {Description} description
 * @param {Point} tile
 * @returns {boolean}
 */
function isOnMap({ infinite, endless, tile_bounds: box }, { x, y }) {
    return infinite || endless || (x >= box.x && x < box.x + box.w && y >= box.y && y < box.y + box.h);
}

/** Finds what is under the pointer, and says so. Its `change` event tells that `hit` is new. */
export class Picker extends EventTarget {
    #client;
    #scene;
    #brush;
    #readout = find("readout", HTMLOutputElement);
    /** @type {Point | undefined} */
    #screen;
    #isLooking = false;
    #isStale = false;

    /** @type {Hit | undefined} */
    hit;

    /**
     * @param {Client} client
     * @param {Scene} scene
     * @param {Brush} brush
     */
    constructor(client, scene, brush) {
        super();
        this.#client = client;
        this.#scene = scene;
        this.#brush = brush;
        scene.addEventListener("draw", () => this.#screen && this.#look());
        scene.addEventListener("map", () => this.#look());
        client.addEventListener("status", () => this.#look());
    }

    /**
     * @param {Point | undefined} screen
     * @param {{ aloud?: boolean }} [options] For a screen reader, which a mouse would flood.
     */
    follow(screen, { aloud = false } = {}) {
        this.#screen = screen;
        this.#readout.ariaLive = aloud ? "polite" : "off";
        this.#look();
    }

    /**
     * Where nothing is drawn, the tile is that of level ground, so that holes can be painted.
     * @param {Point} screen
     * @returns {Promise<{ tile?: Point, sprite?: number | string | null }>}
     */
    async locate(screen) {
        const { shown, camera } = this.#scene;
        if (!shown?.view.viewport) return {};
        const level = camera.screenToTile(screen);
        const { tile: picked, sprite } = await shown.view.pick(screen);
        const tile = picked ? { x: picked[0], y: picked[1] } : level;
        return { tile: isOnMap(shown.description, tile) ? tile : undefined, sprite };
    }

    /**
     * @param {Point} tile
     * @returns {Promise<number>} What the brush's layer holds there.
     */
    async read(tile) {
        const map = this.#scene.shown?.view.map;
        return (await this.#client.call("get_tiles", { map, layer: this.#brush.layer, ...tile })).tiles[0];
    }

    /** One query is under way at a time, and one more follows if anything moved meanwhile. */
    async #look() {
        this.#isStale = true;
        if (this.#isLooking) return;
        this.#isLooking = true;
        while (this.#isStale) {
            this.#isStale = false;
            const found = await this.#examine().catch((error) => {
                if (!(error instanceof IsobakeError)) reportError(error);
                return undefined;
            });
            this.hit = found;
            const words = found ? [make("b", {}, `${found.tile.x}, ${found.tile.y}`), found.details.join(" · ")] : [];
            const update = make("span", {}, ...words);
            if (update.textContent !== this.#readout.textContent) this.#readout.replaceChildren(...update.childNodes);
            this.dispatchEvent(new Event("change"));
        }
        this.#isLooking = false;
    }

    /** @returns {Promise<Hit | undefined>} */
    async #examine() {
        const { shown } = this.#scene;
        if (!shown || !this.#screen || this.#client.status !== "online") return undefined;
        const { palette } = shown.description;
        const { tile, sprite = null } = await this.locate(this.#screen);
        if (!tile) return undefined;
        const cell = await this.read(tile);
        const { heights } = palette
            ? await this.#client.call("get_heights", { map: shown.view.map, ...tile, w: 2, h: 2 })
            : { heights: [0, 0, 0, 0] };
        const entry = palette?.find((candidate) => candidate.tile === cell);
        const details = [cell ? `tile ${cell % TILE_IDS}` : "empty"];
        if (cell >= TILE_IDS) details.push("flipped");
        if (!palette) details.push(this.#brush.layer);
        if (entry?.cost === 0) details.push("blocked");
        if (sprite !== null) details.push(`sprite ${sprite}`);
        const elevations = heights.map((/** @type {number} */ height) => height + (entry?.elevation ?? 0));
        return { tile, elevations, details };
    }
}
