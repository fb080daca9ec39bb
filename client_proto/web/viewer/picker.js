import { cellOf, dataWords, isOnMap, layerWords, tileWords } from "./cells.js";
import { find, make } from "./dom.js";
import { latest } from "./latest.js";

/** @import { Client, Point, Reply } from "isobake" */
/** @import { Scene, Shown } from "./scene.js" */

/**
 * @typedef {object} Hit
 * @property {Point} tile
 * @property {number[]} elevations Of its four corners, row by row.
 * @property {string} title
 * @property {string[][]} lines
 */

/** How often a pointer at rest looks for sprites that moved under it. */
const SPRITES_MS = 500;

/**
 * @param {Point} point
 * @returns {string}
 */
const pointWords = ({ x, y }) => `${x}, ${y}`;

/** Finds what is under the pointer, and says so. Its `change` event tells that `hit` is new. */
export class Picker extends EventTarget {
    #client;
    #scene;
    #readout = find("readout", HTMLOutputElement);
    /** @type {Point | undefined} */
    #screen;
    #look = latest(() => this.#examine(), (hit) => this.#present(hit));

    /** @type {Hit | undefined} */
    hit;

    /**
     * @param {Client} client
     * @param {Scene} scene
     */
    constructor(client, scene) {
        super();
        this.#client = client;
        this.#scene = scene;
        for (const type of ["move", "edit", "map"]) scene.addEventListener(type, () => this.#look());
        client.addEventListener("status", () => this.#look());
        setInterval(() => this.#screen && !document.hidden && this.#look(), SPRITES_MS);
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
     * Where nothing is drawn, the tile is that of level ground, so that holes can be painted. It may
     * lie outside the map.
     * @param {Point} screen
     * @returns {Promise<{ tile: Point, picked: Reply } | undefined>}
     */
    async locate(screen) {
        const { shown, camera } = this.#scene;
        if (!shown?.view.viewport) return undefined;
        const level = camera.screenToTile(screen);
        const picked = await shown.view.pick(screen);
        return { tile: picked.tile ? { x: picked.tile[0], y: picked.tile[1] } : level, picked };
    }

    /**
     * The tile whose art is seen at a point, and its layer unless it is an object's.
     * @param {Point} screen
     * @returns {Promise<{ tile: number, layer?: number } | undefined>}
     */
    async sample(screen) {
        const { shown } = this.#scene;
        const art = (await this.locate(screen))?.picked.art;
        if (!shown || !art?.tile) return undefined;
        const stack = art.cell ? await this.#stack(shown, { x: art.cell[0], y: art.cell[1] }) : [];
        const seen = stack.find(({ layer, tile }) => tile === art.tile && shown.layers.isShown(layer)
            && shown.description.layers[layer].name === art.layer);
        return { tile: art.tile, layer: seen?.layer };
    }

    /**
     * @param {Shown} shown
     * @param {Point} place
     * @returns {Promise<{ layer: number, tile: number }[]>} Every layer's tile there, from the top.
     */
    async #stack({ view: { map }, description: { layers } }, place) {
        const indices = [...layers.keys()].filter((index) => layers[index].kind === "tiles").reverse();
        const stack = await Promise.all(indices.map(async (layer) => {
            const { tiles } = await this.#client.getTiles(map, { layer_index: layer, ...place });
            return { layer, tile: tiles[0] };
        }));
        return stack.filter(({ tile }) => tile);
    }

    /** @param {Hit | undefined} hit */
    #present(hit) {
        this.hit = hit;
        const lines = hit?.lines.map((words) => make("div", {}, words.join(" · "))) ?? [];
        const update = make("span", {}, ...(hit ? [make("b", {}, hit.title), ...lines] : []));
        if (update.textContent !== this.#readout.textContent) this.#readout.replaceChildren(...update.childNodes);
        this.dispatchEvent(new Event("change"));
    }

    /** @returns {Promise<Hit | undefined>} */
    async #examine() {
        const { shown } = this.#scene;
        const found = this.#screen && this.#client.status === "online" && await this.locate(this.#screen);
        if (!shown || !found) return undefined;
        const { description } = shown;
        const { tile, picked } = found;
        if (!isOnMap(description, tile) && !picked.art) return undefined;

        const stack = await this.#stack(shown, tile);
        const hit = description.palette
            ? await this.#examineGround(shown, tile, stack[0]?.tile ?? 0)
            : { elevations: [0, 0, 0, 0], lines: await this.#describeLayers(shown, tile, stack, picked) };
        if (picked.sprite !== null && picked.layer === null) hit.lines.push([`sprite ${picked.sprite}`]);
        const grid = description.orientation === "staggered" ? ` (${pointWords(tile)} on the grid)` : "";
        return { ...hit, tile, title: pointWords(cellOf(description, tile)) + grid };
    }

    /**
     * @param {Shown} shown
     * @param {Point} place
     * @param {number} tile
     * @returns {Promise<Pick<Hit, "elevations" | "lines">>}
     */
    async #examineGround({ view: { map }, description }, place, tile) {
        const { heights } = await this.#client.getHeights(map, { ...place, w: 2, h: 2 });
        const entry = description.palette?.find((candidate) => candidate.tile === tile);
        return {
            elevations: heights.map((height) => height + (entry?.elevation ?? 0)),
            lines: [[tile ? tileWords(tile) : "empty", ...(entry?.cost === 0 ? ["blocked"] : [])]],
        };
    }

    /**
     * @param {Shown} shown
     * @param {Point} place
     * @param {{ layer: number, tile: number }[]} stack
     * @param {Reply} picked
     * @returns {Promise<string[][]>}
     */
    async #describeLayers({ view: { map }, description, layers }, place, stack, { art, objects: ids = [] }) {
        const { tiles } = await this.#client.describeTiles(map, stack.map(({ tile }) => tile));
        const lines = stack.map(({ layer, tile }, i) => {
            const name = layerWords(description.layers[layer].name);
            return [`${name}${layers.isShown(layer) ? "" : " (hidden)"}`, tileWords(tile), ...dataWords(tiles[i])];
        });
        if (!lines.length) lines.push([isOnMap(description, place) ? "empty" : "outside the map"]);

        // Tall art belongs to a cell further down the screen.
        const from = art?.cell && { x: art.cell[0], y: art.cell[1] };
        if (from && pointWords(from) !== pointWords(place)) {
            const where = `in front, from ${pointWords(cellOf(description, from))}: ${layerWords(art.layer)}`;
            lines.push([where, tileWords(art.tile), ...dataWords(art)]);
        }
        if (!ids.length) return lines;
        const near = { x: place.x - 8, y: place.y - 8, w: 17, d: 17 };
        const { objects } = await this.#client.getObjects(map, near);
        for (const id of ids) {
            const object = objects.find((candidate) => candidate.id === id) ?? { name: "", class: "" };
            lines.push([`object ${id}${object.name ? ` “${object.name}”` : ""}`, ...dataWords(object)]);
        }
        return lines;
    }
}
