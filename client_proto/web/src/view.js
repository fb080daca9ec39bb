import { makeBitmap } from "./bitmap.js";
import { IsobakeError, asIsobakeError } from "./error.js";
import { drawSprites, sameSprites } from "./sprites.js";
import { BitmapCache } from "./bitmap_cache.js";
import { CHUNK_SIZE, DEFAULT_GRID, Viewport } from "./projection.js";
import { densityOf, viewRequestOf, withLookahead, withinLimits } from "./view_request.js";
import { ChunkIndex } from "./chunk_index.js";

/** @import { Session } from "./session.js" */
/** @import { ViewRequest } from "./view_request.js" */
/** @import { Context, Fields, FrameSprite, Frame, Picture, Point, Reply, ViewOptions, Viewpoint } from "./types.js" */

const DEFAULT_BUDGET = 64 * 2 ** 20;
const MAX_HAVE = 2 ** 16;
const RETRY_MS = 250;

/**
 * @param {Frame} frame
 * @returns {Map<number, Picture>} The pictures that it carries, by stamp.
 */
function picturesOf({ format, chunks, images = [] }) {
    const pictures = new Map();
    for (const { stamp, pixels } of chunks) {
        if (pixels) pictures.set(stamp, { format, pixels, w: CHUNK_SIZE, h: CHUNK_SIZE });
    }
    for (const image of images) if (image.pixels) pictures.set(image.stamp, image);
    return pictures;
}

/**
 * One map on one canvas. `Client.view` makes it.
 *
 * Its events: `change` when drawing again would help, `frame` with a FrameReport for each reply,
 * and `error` with an IsobakeError when frames begin to fail.
 */
export class View extends EventTarget {
    #session;
    #format;
    #bitmaps;
    #chunks;
    #lifetime = new AbortController();
    #isAsking = false;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    #retryTimer;
    /** @type {FrameSprite[]} */
    #sprites = [];
    /** @type {Set<number>} The stamps that the last draw used. */
    #shown = new Set();
    /** @type {{ view: ViewRequest, viewport: Viewport, density: number } | undefined} */
    #drawn;
    /** What the last draw wanted, and what the last complete frame answered. */
    #wanted = "";
    #answered = "";

    /** The map's tile size, once a frame has come. */
    grid = DEFAULT_GRID;
    /** @type {string[]} Layers to leave out. */
    hide = [];
    /** @type {string[]} Layers to draw although the map hides them. */
    show = [];
    /** @type {number[] | undefined} Indices of exactly the layers to draw, before those two apply. */
    visibleLayers;
    /** The clock of animated tiles. */
    timeMs = 0;
    /** Whether frames list the blocks in view. */
    blocks = false;
    /** @type {IsobakeError | undefined} Why the last frame failed. */
    error;

    /**
     * Use `Client.view`.
     * @param {Session} session
     * @param {EventTarget} client
     * @param {string} map
     * @param {ViewOptions} options
     */
    constructor(session, client, map, options) {
        super();
        /** @readonly */
        this.map = map;
        this.budgetBytes = options.budgetBytes ?? DEFAULT_BUDGET;
        this.#session = session;
        this.#format = options.format;
        this.#bitmaps = new BitmapCache(options.makeBitmap ?? makeBitmap);
        this.#chunks = new ChunkIndex(this.#bitmaps);
        client.addEventListener("change", () => this.#announceChange(), { signal: this.#lifetime.signal });
    }

    /** The size of the bitmaps that it holds. */
    get heldBytes() { return this.#bitmaps.bytes; }

    /** Where the last draw put the world, in canvas pixels. */
    get viewport() { return this.#drawn?.viewport; }

    /**
     * Draws what it holds over the whole canvas, and asks for the rest in the background. It
     * neither waits nor clears. Of the context's transform only the scale counts.
     * @param {Context} context
     * @param {Viewpoint} camera
     * @returns {boolean} Whether that was the finished picture, as far as the daemon has told.
     */
    draw(context, camera) {
        const view = viewRequestOf(context, camera);
        if (!view.viewport.w || !view.viewport.h || this.#lifetime.signal.aborted) {
            this.#drawn = undefined;
            return false;
        }
        const viewport = new Viewport(this.grid, view.camera, view.viewport);
        this.#paint(context, viewport);

        const before = this.#drawn?.viewport ?? viewport;
        this.#drawn = { view, viewport, density: densityOf(context) };
        this.#want(view, withLookahead(view, this.grid, before, viewport));
        return this.#wanted === this.#answered;
    }

    /** Asks again without drawing. For a page that draws on `change` alone, to see others' edits. */
    refresh() {
        if (this.#drawn && !this.#lifetime.signal.aborted) this.#want(this.#drawn.view, this.#drawn.view);
    }

    /**
     * What the last draw showed at a point, tall art and sprites included.
     * @param {Point} screen In the pixels that the game draws in.
     * @returns {Promise<Reply & { tile: [x: number, y: number] | null, sprite: number | string | null }>}
     */
    async pick({ x, y }) {
        if (!this.#drawn) throw new IsobakeError("bad_request", "nothing is drawn, so nothing can be picked");
        const { view, density } = this.#drawn;
        const asked = withinLimits(view);
        const scale = asked.camera.zoom / view.camera.zoom;
        const along = (/** @type {number} */ place, /** @type {"w" | "h"} */ side) =>
            Math.floor((place * density - view.viewport[side] / 2) * scale + asked.viewport[side] / 2);
        const request = { ...this.#request(asked), op: "pick", x: along(x, "w"), y: along(y, "h") };
        return /** @type {any} */ (this.#session.call(request));
    }

    /** Frees its bitmaps. */
    close() {
        this.#lifetime.abort();
        clearTimeout(this.#retryTimer);
        this.#bitmaps.close();
    }

    /**
     * @param {Context} context
     * @param {Viewport} viewport
     */
    #paint(context, viewport) {
        context.save();
        context.resetTransform();
        this.#shown.clear();
        this.#chunks.cover(viewport, (bitmap, from, to, stamp) => {
            context.drawImage(bitmap, from.x, from.y, from.w, from.h, to.x, to.y, to.w, to.h);
            this.#shown.add(stamp);
        });
        drawSprites(context, viewport, this.#sprites, this.#bitmaps);
        context.restore();
    }

    /**
     * @param {ViewRequest} view
     * @returns {Fields}
     */
    #request(view) {
        const layers = { hide: [...this.hide], show: [...this.show], visible_layers: this.visibleLayers?.slice() };
        return { map: this.map, ...view, ...layers, time_ms: this.timeMs };
    }

    /**
     * @param {ViewRequest} view
     * @param {ViewRequest} ahead The view to ask for, which contains `view`.
     */
    #want(view, ahead) {
        this.#wanted = JSON.stringify([this.#request(view), this.blocks, this.#session.changes]);
        if (!this.#isAsking && this.#session.canShow(this.map)) this.#ask(withinLimits(ahead), this.#wanted);
    }

    /**
     * One frame is on its way at a time, so nothing that it names in `have` is evicted meanwhile.
     * @param {ViewRequest} view
     * @param {string} wanted
     */
    async #ask(view, wanted) {
        this.#isAsking = true;
        const started = performance.now();
        try {
            const frame = /** @type {Reply & Frame} */ (await this.#session.frame({
                ...this.#request(view),
                op: "frame",
                format: this.#format,
                blocks: this.blocks,
                have: this.#bitmaps.stamps(MAX_HAVE),
                wait_ms: 0,
            }));
            const latencyMs = performance.now() - started;
            const changed = await this.#take(frame, view);
            if (this.#lifetime.signal.aborted) return;
            const wasAnswered = this.#answered === this.#wanted;
            this.#answered = frame.complete ? wanted : "";
            this.error = undefined;
            this.#isAsking = false;
            this.dispatchEvent(new CustomEvent("frame", { detail: { frame, latencyMs } }));
            if (changed || !wasAnswered || this.#answered !== this.#wanted) this.#announceChange();
        } catch (thrown) {
            this.#fail(asIsobakeError(thrown, "bad_reply"));
        }
    }

    /**
     * @param {Frame} frame
     * @param {ViewRequest} view
     * @returns {Promise<boolean>} Whether it changes the picture.
     */
    async #take(frame, view) {
        const pictures = picturesOf(frame);
        await this.#bitmaps.add(pictures);
        if (frame.tile_width !== this.grid.tileWidth || frame.tile_height !== this.grid.tileHeight) {
            this.grid = { tileWidth: frame.tile_width, tileHeight: frame.tile_height };
            this.#chunks.clear();
        }
        const sprites = frame.sprites ?? [];
        const moved = !sameSprites(sprites, this.#sprites);
        this.#sprites = sprites;
        const updated = this.#chunks.update(new Viewport(this.grid, view.camera, view.viewport), frame.chunks);
        const listed = [...frame.chunks, ...sprites].map(({ stamp }) => stamp ?? 0);
        this.#bitmaps.trim(this.budgetBytes, new Set([...this.#shown, ...listed]));
        return updated || moved || pictures.size > 0;
    }

    /** @param {IsobakeError} error */
    #fail(error) {
        if (this.#lifetime.signal.aborted || error.code === "closed") return;
        const isNew = error.message !== this.error?.message;
        this.error = error;
        this.#answered = "";
        this.#retryTimer = setTimeout(() => {
            this.#isAsking = false;
            this.#announceChange();
        }, RETRY_MS);
        if (isNew) this.dispatchEvent(new CustomEvent("error", { detail: error }));
    }

    #announceChange() {
        this.dispatchEvent(new Event("change"));
    }
}
