import { makeBitmap } from "./bitmap.js";
import { IsobakeError, asIsobakeError } from "./error.js";
import { drawFigures, sameFigures } from "./figures.js";
import { Gallery } from "./gallery.js";
import { CHUNK_SIZE, DEFAULT_GRID, Viewport } from "./projection.js";
import { densityOf, shotOf, withLead, withinLimits } from "./shot.js";
import { Stage } from "./stage.js";

/** @import { Session } from "./session.js" */
/** @import { Shot } from "./shot.js" */
/** @import { Context, Fields, Figure, Frame, Picture, Point, Reply, ViewOptions, Viewpoint } from "./types.js" */

const DEFAULT_BUDGET = 64 * 2 ** 20;
const MAX_HAVE = 2 ** 16;
const RETRY_MS = 250;

/**
 * @param {Frame} frame
 * @returns {Map<number, Picture>} What it brings, by stamp.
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
    #gallery;
    #stage;
    #lifetime = new AbortController();
    #isAsking = false;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    #retryTimer;
    /** @type {Figure[]} */
    #figures = [];
    /** @type {Set<number>} The stamps that the last draw used. */
    #shown = new Set();
    /** @type {{ shot: Shot, viewport: Viewport, density: number } | undefined} */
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
        this.#gallery = new Gallery(options.makeBitmap ?? makeBitmap);
        this.#stage = new Stage(this.#gallery);
        client.addEventListener("change", () => this.#announceChange(), { signal: this.#lifetime.signal });
    }

    /** The size of the bitmaps that it holds. */
    get heldBytes() { return this.#gallery.bytes; }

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
        const shot = shotOf(context, camera);
        if (!shot.viewport.w || !shot.viewport.h || this.#lifetime.signal.aborted) {
            this.#drawn = undefined;
            return false;
        }
        const viewport = new Viewport(this.grid, shot.camera, shot.viewport);
        this.#paint(context, viewport);

        const before = this.#drawn?.viewport ?? viewport;
        this.#drawn = { shot, viewport, density: densityOf(context) };
        this.#want(shot, withLead(shot, this.grid, before, viewport));
        return this.#wanted === this.#answered;
    }

    /** Asks again without drawing. For a page that draws on `change` alone, to see others' edits. */
    refresh() {
        if (this.#drawn && !this.#lifetime.signal.aborted) this.#want(this.#drawn.shot, this.#drawn.shot);
    }

    /**
     * What the last draw showed at a point, tall art and sprites included.
     * @param {Point} screen In the pixels that the game draws in.
     * @returns {Promise<Reply & { tile: [x: number, y: number] | null, sprite: number | string | null }>}
     */
    async pick({ x, y }) {
        if (!this.#drawn) throw new IsobakeError("bad_request", "nothing is drawn, so nothing can be picked");
        const { shot, density } = this.#drawn;
        const asked = withinLimits(shot);
        const scale = asked.camera.zoom / shot.camera.zoom;
        const along = (/** @type {number} */ place, /** @type {"w" | "h"} */ side) =>
            Math.floor((place * density - shot.viewport[side] / 2) * scale + asked.viewport[side] / 2);
        const request = { ...this.#request(asked), op: "pick", x: along(x, "w"), y: along(y, "h") };
        return /** @type {any} */ (this.#session.call(request));
    }

    /** Frees its bitmaps. */
    close() {
        this.#lifetime.abort();
        clearTimeout(this.#retryTimer);
        this.#gallery.close();
    }

    /**
     * @param {Context} context
     * @param {Viewport} viewport
     */
    #paint(context, viewport) {
        context.save();
        context.resetTransform();
        this.#shown.clear();
        this.#stage.cover(viewport, (bitmap, from, to, stamp) => {
            context.drawImage(bitmap, from.x, from.y, from.w, from.h, to.x, to.y, to.w, to.h);
            this.#shown.add(stamp);
        });
        drawFigures(context, viewport, this.#figures, this.#gallery);
        context.restore();
    }

    /**
     * @param {Shot} shot
     * @returns {Fields}
     */
    #request(shot) {
        return { map: this.map, ...shot, hide: [...this.hide], show: [...this.show], time_ms: this.timeMs };
    }

    /**
     * @param {Shot} shot
     * @param {Shot} ahead The same, or more.
     */
    #want(shot, ahead) {
        this.#wanted = JSON.stringify([this.#request(shot), this.blocks, this.#session.changes]);
        if (!this.#isAsking && this.#session.canShow(this.map)) this.#ask(withinLimits(ahead), this.#wanted);
    }

    /**
     * One frame is on its way at a time, so nothing that it names in `have` is evicted meanwhile.
     * @param {Shot} shot
     * @param {string} wanted
     */
    async #ask(shot, wanted) {
        this.#isAsking = true;
        const started = performance.now();
        try {
            const frame = /** @type {Reply & Frame} */ (await this.#session.frame({
                ...this.#request(shot),
                op: "frame",
                format: this.#format,
                blocks: this.blocks,
                have: this.#gallery.stamps(MAX_HAVE),
                wait_ms: 0,
            }));
            const latencyMs = performance.now() - started;
            const changed = await this.#take(frame, shot);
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
     * @param {Shot} shot
     * @returns {Promise<boolean>} Whether it changes the picture.
     */
    async #take(frame, shot) {
        const pictures = picturesOf(frame);
        await this.#gallery.add(pictures);
        if (frame.tile_width !== this.grid.tileWidth || frame.tile_height !== this.grid.tileHeight) {
            this.grid = { tileWidth: frame.tile_width, tileHeight: frame.tile_height };
            this.#stage.clear();
        }
        const figures = frame.sprites ?? [];
        const moved = !sameFigures(figures, this.#figures);
        this.#figures = figures;
        const learned = this.#stage.learn(new Viewport(this.grid, shot.camera, shot.viewport), frame.chunks);
        const listed = [...frame.chunks, ...figures].map(({ stamp }) => stamp ?? 0);
        this.#gallery.trim(this.budgetBytes, new Set([...this.#shown, ...listed]));
        return learned || moved || pictures.size > 0;
    }

    /** @param {IsobakeError} error */
    #fail(error) {
        if (this.#lifetime.signal.aborted || error.code === "closed") return;
        const isNews = error.message !== this.error?.message;
        this.error = error;
        this.#answered = "";
        this.#retryTimer = setTimeout(() => {
            this.#isAsking = false;
            this.#announceChange();
        }, RETRY_MS);
        if (isNews) this.dispatchEvent(new CustomEvent("error", { detail: error }));
    }

    #announceChange() {
        this.dispatchEvent(new Event("change"));
    }
}
