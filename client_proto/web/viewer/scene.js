import { Camera, fitCanvas } from "isobake";

import { contextOf } from "./dom.js";

/** @import { Client, Fields, PaletteEntry, Point, Rect, View } from "isobake" */
/** @import { Place } from "./address.js" */

/** @typedef {{ name: string, kind: string, visible: boolean, parent?: number }} Layer */

/**
 * What `describe` says.
 * @typedef {object} Description
 * @property {string} orientation
 * @property {number} width
 * @property {number} height
 * @property {number} tile_width
 * @property {number} tile_height
 * @property {boolean} infinite
 * @property {boolean} endless
 * @property {Rect} bounds
 * @property {Rect} tile_bounds
 * @property {string | null} background
 * @property {Fields} properties
 * @property {Layer[]} layers
 * @property {Required<PaletteEntry>[]} [palette]
 */

/** How often a still picture is checked for what other clients changed. */
const HEARTBEAT_MS = 100;
const FIT_MARGIN = 24;

/**
 * The chosen map on the canvas, drawn only when something changed.
 *
 * Its events: `map` when the map or its description changed, `draw` after each drawing, and the
 * view's `frame` and `error`.
 */
export class Scene extends EventTarget {
    #client;
    #context;
    #isScheduled = false;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    #heartbeat;

    camera = new Camera();
    /** @type {{ view: View, description: Description } | undefined} */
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
     * @param {Place} [place] By default the camera stays if the map is the same, and else shows it all.
     */
    show(map, description, place) {
        const kept = this.shown?.view.map === map ? this.shown.view : undefined;
        if (kept) place ??= { x: this.camera.x, y: this.camera.y, zoom: this.camera.zoom };
        else this.shown?.view.close();
        this.shown = { view: kept ?? this.#openView(map), description };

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

    clear() {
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
        this.dispatchEvent(new Event("draw"));
        this.#beatLater();
    }

    /**
     * @param {string} map
     * @returns {View}
     */
    #openView(map) {
        const view = this.#client.view(map);
        view.addEventListener("change", () => this.redraw());
        for (const type of ["frame", "error"]) {
            view.addEventListener(type, (event) =>
                this.dispatchEvent(new CustomEvent(type, { detail: /** @type {CustomEvent} */ (event).detail })));
        }
        return view;
    }

    #fitCamera() {
        const { width, height } = fitCanvas(this.#context);
        this.camera.resize(width, height);
    }

    #beatLater() {
        clearTimeout(this.#heartbeat);
        this.#heartbeat = setTimeout(() => {
            if (!document.hidden) this.shown?.view.refresh();
            this.#beatLater();
        }, HEARTBEAT_MS);
    }
}
