import { Camera, fitCanvas } from "isobake";

import { contextOf } from "./dom.js";
import { LayerChoices } from "./layers.js";

/** @import { Client, Description, Point, View } from "isobake" */
/** @import { Place } from "./address.js" */

/** @typedef {{ view: View, description: Description, layers: LayerChoices }} Shown */

const FIT_MARGIN = 24;

/**
 * The chosen map on the canvas, drawn only when something changed.
 *
 * Its events: `map` when the map or its description changed, `edit` when its revision or its
 * layers' switches did, `move` when the camera did, `draw` after each drawing, and the view's `frame` and `error`.
 */
export class Scene extends EventTarget {
    #client;
    #context;
    #isScheduled = false;

    /** @type {Map<string, { place?: Place, layers: LayerChoices }>} How each map was left. */
    #memories = new Map();
    #drawnPlace = "";

    camera = new Camera();
    /** The revision that the last frame showed. */
    revision = 0;
    /** @type {Shown | undefined} */
    shown;
    isAnimated = false;
    /** How much of the canvas's right side the panel covers. */
    covered = 0;

    /**
     * @param {Client} client
     * @param {HTMLCanvasElement} canvas
     */
    constructor(client, canvas) {
        super();
        this.#client = client;
        this.#context = contextOf(canvas);
        this.canvas = canvas;
        // At once, since the browser would otherwise show the old picture stretched for a frame.
        new ResizeObserver(() => this.draw()).observe(canvas);
    }

    /** @returns {Point} */
    get centre() { return { x: this.camera.width / 2, y: this.camera.height / 2 }; }

    /**
     * @param {string} map
     * @param {Description} description
     * @param {Place} [place] By default the camera is where it was on this map, or else shows it all.
     */
    show(map, description, place) {
        this.#remember();
        const kept = this.shown?.view.map === map ? this.shown.view : undefined;
        const memory = this.#memories.get(map) ?? { layers: new LayerChoices() };
        if (!kept) this.shown?.view.close();
        place ??= memory.place;
        memory.layers.describe(description.layers);
        this.shown = { view: kept ?? this.#openView(map), description, layers: memory.layers };
        this.shown.view.visibleLayers = memory.layers.visible;
        this.camera = new Camera({
            grid: { tileWidth: description.tile_width, tileHeight: description.tile_height },
            bounds: description.endless ? undefined : description.bounds,
        });
        this.#fitCamera();
        if (place) this.goTo(place);
        else this.showAll();
        this.canvas.style.backgroundColor = description.background ?? "";
        this.dispatchEvent(new Event("map"));
    }

    /**
     * @param {number} index
     * @param {boolean} isOn
     */
    turnLayer(index, isOn) {
        if (!this.shown) return;
        this.shown.layers.turn(index, isOn);
        this.shown.view.visibleLayers = this.shown.layers.visible;
        this.draw();
        this.dispatchEvent(new Event("edit"));
    }

    #remember() {
        const { x, y, zoom } = this.camera;
        if (this.shown) this.#memories.set(this.shown.view.map, { place: { x, y, zoom }, layers: this.shown.layers });
    }

    clear() {
        this.#remember();
        this.shown?.view.close();
        this.shown = undefined;
        this.redraw();
        this.dispatchEvent(new Event("map"));
    }

    /** @param {Place} place */
    goTo(place) {
        this.zoomTo(place.zoom);
        this.camera.centerOn(place);
    }

    showAll() {
        const description = this.shown?.description;
        if (!description || description.endless || !description.bounds.w) {
            this.goTo({ x: 0, y: 0, zoom: 0.5 });
            return;
        }
        const { width, height } = this.camera;
        this.camera.resize(width - this.covered, height);
        this.camera.fit(description.bounds, FIT_MARGIN);
        this.camera.zoomTo(Math.min(this.camera.zoom, 2));
        this.camera.resize(width, height);
        this.pan(this.covered / 2, 0);
    }

    /**
     * @param {number} dx
     * @param {number} dy
     */
    pan(dx, dy) {
        this.camera.pan(dx, dy);
        this.redraw();
    }

    /**
     * @param {number} zoom
     * @param {Point} [screen]
     */
    zoomTo(zoom, screen) {
        this.camera.zoomTo(zoom, screen);
        this.redraw();
    }

    /** @param {number} steps Two double the zoom, and they meet every power of two. */
    zoomBy(steps) {
        this.zoomTo(2 ** ((Math.round(Math.log2(this.camera.zoom) * 2) + steps) / 2));
    }

    redraw() {
        if (this.#isScheduled) return;
        this.#isScheduled = true;
        requestAnimationFrame(() => {
            this.#isScheduled = false;
            this.draw();
        });
    }

    draw() {
        this.#fitCamera();
        const { camera, shown } = this;
        this.#context.clearRect(0, 0, camera.width + 1, camera.height + 1);
        this.#context.imageSmoothingEnabled = camera.zoom * devicePixelRatio < 2;
        if (shown && this.isAnimated) {
            shown.view.timeMs = Math.floor(performance.now());
            this.redraw();
        }
        const isFinished = shown?.view.draw(this.#context, camera) ?? true;
        this.canvas.ariaBusy = String(!isFinished && !this.isAnimated);
        const place = `${[shown?.view.map, camera.x, camera.y, camera.zoom, camera.width, camera.height]}`;
        if (place !== this.#drawnPlace) this.dispatchEvent(new Event("move"));
        this.#drawnPlace = place;
        this.dispatchEvent(new Event("draw"));
    }

    /**
     * @param {string} map
     * @returns {View}
     */
    #openView(map) {
        const view = this.#client.view(map);
        view.addEventListener("change", () => this.redraw());
        view.addEventListener("frame", (event) => this.#noteFrame(/** @type {CustomEvent} */ (event).detail.frame));
        for (const type of ["frame", "error"]) {
            view.addEventListener(type, (event) =>
                this.dispatchEvent(new CustomEvent(type, { detail: /** @type {CustomEvent} */ (event).detail })));
        }
        return view;
    }

    /** @param {{ revision: number }} frame */
    #noteFrame({ revision }) {
        if (revision === this.revision) return;
        this.revision = revision;
        this.dispatchEvent(new Event("edit"));
    }

    #fitCamera() {
        const { width, height } = fitCanvas(this.#context);
        this.camera.resize(width, height);
    }
}
