import { BLOCK_SIZE, fitCanvas } from "isobake";

import { contextOf, find, tracePolygon } from "./dom.js";

/** @import { Frame, MapObject, Point, View } from "isobake" */
/** @import { MapData } from "./map_data.js" */
/** @import { Picker } from "./picker.js" */
/** @import { Scene } from "./scene.js" */

/** @typedef {NonNullable<View["viewport"]>} Viewport */

const GLOW_MS = 1200;
/** Further out, blocks are specks, and there are more than a frame may list. */
const MIN_BLOCK_PIXELS = 40;

/** More names than this would hide the map. */
const MAX_LABELS = 200;

const CURVE_POINTS = 32;

/**
 * @param {MapObject} object
 * @returns {Point[]} On the grid. A point and a tile object have just one.
 */
function outlineOf({ shape, x, y, w, d, points }) {
    const corners = points.length ? points : [[x, y], [x + w, y], [x + w, y + d], [x, y + d]];
    if (!points.length && !w && !d) return [{ x, y }];
    if (shape !== "ellipse") return corners.map(([cornerX, cornerY]) => ({ x: cornerX, y: cornerY }));
    const [origin, along, , across] = corners;
    return Array.from({ length: CURVE_POINTS }, (_, i) => {
        const [u, v] = [Math.cos, Math.sin].map((wave) => (1 + wave(2 * Math.PI * i / CURVE_POINTS)) / 2);
        const on = (/** @type {number} */ axis) =>
            origin[axis] + u * (along[axis] - origin[axis]) + v * (across[axis] - origin[axis]);
        return { x: on(0), y: on(1) };
    });
}

/** What is drawn over the map, on a canvas of its own so that the map's stays exact. */
export class Overlays {
    #scene;
    #picker;
    #data;
    #context = contextOf(find("overlay", HTMLCanvasElement));
    #switches = {
        chunks: find("show-chunks", HTMLInputElement),
        blocks: find("show-blocks", HTMLInputElement),
        bakes: find("show-bakes", HTMLInputElement),
    };

    /** @type {[bx: number, by: number][]} */
    #blocks = [];
    /** @type {Set<number>} The stamps that the last frame was still waiting for. */
    #pending = new Set();
    /** @type {{ level: number, cx: number, cy: number, at: number }[]} */
    #bakes = [];
    #nextDraw = 0;

    /**
     * @param {Scene} scene
     * @param {Picker} picker
     * @param {MapData} data
     */
    constructor(scene, picker, data) {
        this.#data = data;
        this.#scene = scene;
        this.#picker = picker;
        for (const input of Object.values(this.#switches)) input.addEventListener("change", () => scene.redraw());
        scene.addEventListener("draw", () => this.#draw());
        scene.addEventListener("frame", (event) => this.#note(/** @type {CustomEvent} */ (event).detail.frame));
        for (const source of [picker, data]) source.addEventListener("change", () => this.#drawSoon());
    }

    /** @param {Frame} frame */
    #note({ chunks, blocks = [] }) {
        const at = performance.now();
        const baked = chunks.filter(({ stamp, pending }) => !pending && this.#pending.has(stamp));
        if (this.#switches.bakes.checked) {
            for (const { level, cx, cy } of baked) this.#bakes.push({ level, cx, cy, at });
        }
        this.#pending = new Set(chunks.filter(({ pending }) => pending).map(({ stamp }) => stamp));
        if (`${blocks}` !== `${this.#blocks}`) this.#drawSoon();
        this.#blocks = blocks;
    }

    #drawSoon() {
        this.#nextDraw ||= requestAnimationFrame(() => this.#draw());
    }

    #draw() {
        cancelAnimationFrame(this.#nextDraw);
        this.#nextDraw = 0;
        const { width, height } = fitCanvas(this.#context);
        this.#context.clearRect(0, 0, width + 1, height + 1);
        const view = this.#scene.shown?.view;
        if (!view?.viewport) return;
        const wantsBlocks = this.#switches.blocks.checked
            && view.grid.tileWidth * BLOCK_SIZE * this.#scene.camera.zoom >= MIN_BLOCK_PIXELS;
        // The view asks for them when it next draws.
        if (wantsBlocks !== view.blocks) this.#scene.redraw();
        view.blocks = wantsBlocks;
        if (view.blocks) this.#drawBlocks();
        this.#drawBlocked();
        for (const object of this.#data.objects) this.#drawObject(object);
        this.#drawHit();
        // Chunks are placed in the canvas's own pixels.
        this.#context.resetTransform();
        this.#drawBakes(view.viewport);
        if (this.#switches.chunks.checked) this.#drawChunks(view.viewport);
    }

    /**
     * @param {Point} corner
     * @param {number} size
     * @param {number[]} [elevations] Of its corners, row by row.
     */
    #traceSquare({ x, y }, size, elevations = []) {
        tracePolygon(this.#context, [0, 1, 3, 2].map((i) =>
            this.#scene.camera.gridToScreen({ x: x + (i & 1) * size, y: y + (i >> 1) * size }, elevations[i])));
    }

    /**
     * With a dark rim, so that it shows on any ground.
     * @param {string} color
     * @param {number} lineWidth
     */
    #stroke(color, lineWidth) {
        Object.assign(this.#context, { strokeStyle: "#0003", lineWidth: lineWidth + 2, lineJoin: "round" }).stroke();
        Object.assign(this.#context, { strokeStyle: color, lineWidth }).stroke();
    }

    #drawBlocks() {
        this.#context.beginPath();
        for (const [bx, by] of this.#blocks) {
            this.#traceSquare({ x: bx * BLOCK_SIZE, y: by * BLOCK_SIZE }, BLOCK_SIZE);
        }
        this.#stroke("#6fd3ff", 1.25);
    }

    #drawBlocked() {
        this.#context.beginPath();
        for (const tile of this.#data.blocked) this.#traceSquare(tile, 1);
        this.#context.fillStyle = "#ff4a3d66";
        this.#context.fill();
    }

    /** @param {MapObject} object */
    #drawObject(object) {
        const context = this.#context;
        const outline = outlineOf(object).map((point) => this.#scene.camera.gridToScreen(point));
        const [{ x, y }] = outline;
        context.beginPath();
        if (outline.length === 1) context.arc(x, y, 4, 0, 2 * Math.PI);
        else for (const point of outline) context.lineTo(point.x, point.y);
        if (object.shape !== "polyline") context.closePath();
        context.setLineDash(object.visible ? [] : [4, 4]);
        this.#stroke("#d9a6ff", 1.5);
        context.setLineDash([]);

        const label = object.name || object.class;
        if (!label || this.#data.objects.length > MAX_LABELS) return;
        context.font = "12px system-ui, sans-serif";
        Object.assign(context, { fillStyle: "#fff", strokeStyle: "#000a", lineWidth: 3 });
        context.strokeText(label, x + 7, y - 5);
        context.fillText(label, x + 7, y - 5);
    }

    #drawHit() {
        const { hit } = this.#picker;
        if (!hit) return;
        this.#context.beginPath();
        this.#traceSquare(hit.tile, 1, hit.elevations);
        this.#context.fillStyle = "#fff4";
        this.#context.fill();
        this.#stroke("#fff", 1.5);
    }

    /** @param {Viewport} viewport */
    #drawBakes(viewport) {
        const now = performance.now();
        this.#bakes = this.#bakes.filter(({ at }) => now - at < GLOW_MS);
        for (const { level, cx, cy, at } of this.#bakes) {
            const { x, y, w, h } = viewport.place(level, cx, cy);
            this.#context.fillStyle = `rgb(242 178 76 / ${0.55 * (1 - (now - at) / GLOW_MS)})`;
            this.#context.fillRect(x, y, w, h);
        }
        if (this.#bakes.length) this.#drawSoon();
    }

    /** @param {Viewport} viewport */
    #drawChunks(viewport) {
        const context = this.#context;
        const unit = devicePixelRatio;
        context.font = `${11 * unit}px system-ui, sans-serif`;
        context.beginPath();
        for (const [cx, cy] of viewport.chunks()) {
            const { x, y, w, h } = viewport.place(viewport.level, cx, cy);
            const label = `${cx}, ${cy}${viewport.level ? ` · level ${viewport.level}` : ""}`;
            context.rect(x + 0.5, y + 0.5, w, h);
            context.fillStyle = "#10151cb0";
            context.fillRect(x, y, context.measureText(label).width + 12 * unit, 19 * unit);
            context.fillStyle = "#fff";
            context.fillText(label, x + 6 * unit, y + 14 * unit);
        }
        this.#stroke("#fffb", Math.round(unit));
    }
}
