import { TILE_IDS, layerWords } from "./cells.js";
import { contextOf, find, make, tracePolygon } from "./dom.js";

/** @import { Client, Description } from "isobake" */

const SWATCH = 32;
const RETRY_MS = 1000;

/**
 * A small picture of a palette's tile, or an outline for the empty one.
 * @param {{ color?: string, elevation: number }} entry
 * @returns {HTMLCanvasElement}
 */
function drawSwatch({ color, elevation }) {
    const canvas = make("canvas", { width: SWATCH * 3, height: SWATCH * 3 });
    const context = contextOf(canvas);
    const rise = color ? 2 + Math.min(Math.max(elevation, 0) / 4, 10) : 0;
    const [left, back, right, front] = [[3, 16], [16, 9], [29, 16], [16, 23]].map(([x, y]) => ({ x, y: y - rise / 2 }));
    const foot = (/** @type {{ x: number, y: number }} */ { x, y }) => ({ x, y: y + rise });
    const fill = (/** @type {string} */ style, /** @type {typeof left[]} */ corners) => {
        context.beginPath();
        tracePolygon(context, corners);
        context.fillStyle = style;
        context.fill();
    };
    context.scale(3, 3);
    fill(color ?? "transparent", [left, back, right, foot(right), foot(front), foot(left)]);
    if (!color) {
        context.strokeStyle = "#9eabbc";
        context.setLineDash([2, 2]);
        context.stroke();
    }
    fill("#0003", [left, front, foot(front), foot(left)]);
    fill("#0006", [front, right, foot(right), foot(front)]);
    return canvas;
}

/**
 * @param {Uint8Array<ArrayBuffer> | undefined} png
 * @returns {Promise<HTMLCanvasElement>}
 */
async function drawThumbnail(png) {
    if (!png) return drawSwatch({ elevation: 0 });
    const bitmap = await createImageBitmap(new Blob([png]));
    const canvas = make("canvas", { width: bitmap.width, height: bitmap.height });
    contextOf(canvas).drawImage(bitmap, 0, 0);
    bitmap.close();
    return canvas;
}

/** The tile to paint with, chosen from pictures, and on a Tiled map its layer and its number. */
export class Brush {
    #client;
    #swatches = find("swatches", HTMLElement);
    #layer = find("brush-layer", HTMLSelectElement);
    #number = find("brush-tile", HTMLInputElement);
    #map = "";
    #offered = "";
    /** It stands after the pictures, and more are fetched whenever it comes into sight. */
    #more = make("span", { className: "swatch" });
    #sight = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && this.#fetchMore());
    #next = 0;
    /** The id of a tile that was taken before its picture came, or 0. */
    #sought = 0;

    /** @param {Client} client */
    constructor(client) {
        this.#client = client;
        this.#number.addEventListener("input", () => this.#markSwatch());
    }

    /** @returns {number | undefined} Nothing while its field is empty or wrong. */
    get tile() { return this.#number.validity.valid ? this.#number.valueAsNumber : undefined; }

    /** The index of the layer to paint on. */
    get layer() { return Number(this.#layer.value); }

    /**
     * @param {string} map
     * @param {Description} description
     */
    offer(map, { palette, layers, load_revision: loadRevision }) {
        const offered = JSON.stringify([map, loadRevision, this.#client.hello?.epoch]);
        if (offered === this.#offered) return;
        const isReload = map === this.#map && !palette;
        const former = { tile: this.tile, layer: this.#layer.selectedOptions[0]?.text };
        this.#map = map;
        this.#offered = offered;

        const options = layers.map(({ name }, index) => new Option(layerWords(name), String(index)))
            .filter((_, index) => layers[index].kind === "tiles");
        this.#layer.replaceChildren(...options);
        if (isReload) this.#layer.selectedIndex = Math.max(options.findIndex(({ text }) => text === former.layer), 0);
        find("numbered", HTMLElement).hidden = Boolean(palette);

        /** @type {{ tile: number, color?: string, elevation: number }[]} */
        const entries = [...palette ?? [], { tile: 0, elevation: 0 }];
        this.#swatches.replaceChildren(...entries.map((entry) => this.#makeSwatch(entry.tile, drawSwatch(entry))));
        this.#swatches.classList.toggle("pictures", !palette);
        this.#awaitSight(palette ? 0 : 1);
        this.take((isReload ? former.tile : undefined) ?? palette?.[0]?.tile ?? 1);
    }

    /**
     * @param {number} tile
     * @param {number} [layer]
     */
    take(tile, layer) {
        this.#number.valueAsNumber = tile;
        if (layer !== undefined) this.#layer.value = String(layer);
        this.#markSwatch();
        this.#scrollTo(tile % TILE_IDS);
    }

    #markSwatch() {
        for (const input of this.#swatches.querySelectorAll("input")) input.checked = Number(input.value) === this.tile;
    }

    /** @param {number} id If its picture is yet to come, it scrolls to the end, which fetches more. */
    #scrollTo(id) {
        this.#sought = this.#next && id >= this.#next ? id : 0;
        const target = this.#sought ? this.#more : this.#swatches.querySelector(`[value="${id}"]`);
        target?.scrollIntoView({ block: "nearest" });
    }

    /** @param {number} next The first tile that has no picture yet, or 0. */
    #awaitSight(next) {
        this.#next = next;
        this.#sight.disconnect();
        this.#more.remove();
        if (next) this.#sight.observe(this.#swatches.appendChild(this.#more));
    }

    async #fetchMore() {
        const offered = this.#offered;
        this.#sight.disconnect();
        try {
            const { tiles, next = 0 } = await this.#client.getThumbnails(this.#map, { first: this.#next });
            const swatches = await Promise.all(tiles.map(async ({ tile, image }) =>
                this.#makeSwatch(tile, await drawThumbnail(image))));
            if (offered !== this.#offered) return;
            this.#swatches.append(...swatches);
            this.#markSwatch();
            this.#awaitSight(next);
            if (this.#sought) this.#scrollTo(this.#sought);
        } catch {
            setTimeout(() => offered === this.#offered && this.#awaitSight(this.#next), RETRY_MS);
        }
    }

    /**
     * @param {number} tile
     * @param {HTMLCanvasElement} picture
     * @returns {HTMLElement}
     */
    #makeSwatch(tile, picture) {
        const name = tile ? `Tile ${tile}` : "Erase";
        const input = make("input", {
            type: "radio",
            name: "tile",
            value: String(tile),
            ariaLabel: name,
            onchange: () => this.take(tile),
        });
        return make("label", { className: "swatch", title: name }, picture, input);
    }
}
