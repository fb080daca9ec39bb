import { contextOf, find, make, tracePolygon } from "./dom.js";

/** @import { Description } from "./scene.js" */

const SWATCH = 32;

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

/** The tile to paint with: one of a palette's swatches, or a number and a layer of a Tiled map. */
export class Brush {
    #swatches = find("swatches", HTMLElement);
    #layer = find("brush-layer", HTMLSelectElement);
    #number = find("brush-tile", HTMLInputElement);
    #offered = "";

    get tile() { return this.#number.valueAsNumber || 0; }
    get layer() { return this.#layer.value; }

    /** @param {Description} description */
    offer({ palette, layers }) {
        const names = layers.filter(({ kind }) => kind === "tiles").map(({ name }) => name);
        const offered = JSON.stringify([palette, names]);
        if (offered === this.#offered) return;
        this.#offered = offered;
        this.#layer.replaceChildren(...names.map((name) => new Option(name, name)));
        const entries = palette ? [...palette, { tile: 0, elevation: 0 }] : [];
        this.#swatches.replaceChildren(...entries.map((entry) => this.#makeSwatch(entry)));
        this.#swatches.hidden = !palette;
        find("numbered", HTMLElement).hidden = Boolean(palette);
        this.take(palette?.[0]?.tile ?? 1);
    }

    /** @param {number} tile */
    take(tile) {
        this.#number.valueAsNumber = tile;
        for (const input of this.#swatches.querySelectorAll("input")) input.checked = Number(input.value) === tile;
    }

    /**
     * @param {{ tile: number, color?: string, elevation: number }} entry
     * @returns {HTMLElement}
     */
    #makeSwatch(entry) {
        const name = entry.tile ? `Tile ${entry.tile}` : "Erase";
        const input = make("input", {
            type: "radio",
            name: "tile",
            value: String(entry.tile),
            ariaLabel: name,
            onchange: () => this.take(entry.tile),
        });
        return make("label", { className: "swatch", title: name }, drawSwatch(entry), input);
    }
}
