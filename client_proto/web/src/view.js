import { makeBitmap } from "./bitmap.js";
import { CanvasPainter } from "./canvas_painter.js";
import { frameOf } from "./frame_report.js";
import { DEFAULT_GRID, Viewport } from "./projection.js";
import { SceneryFeed } from "./scenery_feed.js";
import { densityOf, viewRequestOf, withLookahead, withinLimits } from "./view_request.js";
import { inRange, listOf, refuse } from "./scene/checks.js";
import { Composer, attempt } from "./scene/composer.js";
import { effectFields, readEffects } from "./scene/effects.js";
import { HeldMap } from "./scene/held_map.js";
import { PartCache } from "./scene/part_cache.js";
import { Atlas } from "./scene/quads.js";
import { readActor, wireFields } from "./scene/sprite.js";

/** @import { ComposedFrame, Fog, Light, LocalPick, Reveal, Tint, ViewMove } from "./frame_types.js" */
/** @import { Session } from "./session.js" */
/** @import { Context, Fields, Picture, Point, Reply, Sprite, ViewOptions, Viewpoint } from "./types.js" */
/** @import { ViewRequest } from "./view_request.js" */
/** @import { Scene } from "./scene/composer.js" */

const DEFAULT_BUDGET = 64 * 2 ** 20;
/** The share of the budget for sheets that are fetched before an actor shows them. */
const PRELOAD_SHARE = 1 / 4;

/** @type {(picture: Picture) => any} */
const copyPicture = (picture) => ({ ...picture, pixels: picture.pixels.slice() });

/**
 * One map on one canvas. `Client.view` makes it.
 *
 * Its events: `change` when drawing again would help, `frame` with a FrameReport for each reply,
 * and `error` with an IsobakeError when requests begin to fail.
 */
export class View extends EventTarget {
    #session;
    #format;
    #held;
    #composer;
    #feed;
    #atlas;
    #painter = new CanvasPainter();
    #lifetime = new AbortController();
    /** @type {{ scene: Scene, frame: ComposedFrame, density: number } | undefined} */
    #drawn;
    /** The view of the last request, and whether its reply can be expected to change nothing. */
    #asked = { view: "", isRoutine: false, generation: 0 };

    /** The map's tile size, once a reply has come. */
    grid = DEFAULT_GRID;
    /** @type {string[]} Layers to leave out. */
    hide = [];
    /** @type {string[]} Layers to draw although the map hides them. */
    show = [];
    /** @type {number[] | undefined} Indices of exactly the layers to draw, before those two apply. */
    visibleLayers;
    /** The clock of animated tiles and sheets. */
    timeMs = 0;
    /** Whether the `frame` event lists the blocks in view. */
    blocks = false;
    /** @type {Sprite[]} The game's own sprites. They are in the next frame, and are not sent for it. */
    actors = [];
    /** @type {ViewMove[]} Of the daemon's sprites. They are in the next frame, and reach the daemon after it. */
    moves = [];
    /** @type {Light | undefined} */
    light;
    /** @type {Fog | undefined} */
    fog;
    /** @type {Tint[]} */
    tints = [];
    /** @type {Reveal | undefined} Whatever hides these sprites fades. */
    reveal;
    /** Whether `pickNow` finds the art of baked layers too, which takes a list of it for each chunk. */
    pickable = false;
    /** @type {import("./error.js").IsobakeError | undefined} Why the last request failed. */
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
        this.#atlas = options.quads ? new Atlas() : undefined;
        this.#format = options.quads ? "rgba" : options.format;
        this.#held = new HeldMap(new PartCache(options.quads ? copyPicture : options.makeBitmap ?? makeBitmap));
        this.#composer = new Composer(this.#held);
        this.#feed = new SceneryFeed(session, map, this.#held, {
            onReply: (reply, view, latencyMs) => this.#noteReply(reply, view, latencyMs),
            onError: (error) => this.dispatchEvent(new CustomEvent("error", { detail: this.error = error })),
            onChange: () => this.#announceChange(),
        });
        client.addEventListener("change", () => this.#announceChange(), { signal: this.#lifetime.signal });
    }

    /** The size of the bitmaps that it holds. */
    get heldBytes() { return this.#held.cache.bitmapBytes; }

    /** Where the last draw put the world, in canvas pixels. */
    get viewport() { return this.#drawn?.frame.viewport; }

    /** Why the last draw left out an actor, a move or a tint. */
    get problems() { return this.#drawn?.frame.problems ?? []; }

    /**
     * Draws what it holds over the whole canvas, and asks for the rest in the background. It
     * neither waits nor clears. Of the context's transform only the scale counts.
     * @param {Context} context
     * @param {Viewpoint} camera
     * @returns {boolean} Whether that was the finished picture, as far as the daemon has told.
     */
    draw(context, camera) {
        if (this.#atlas) refuse("a view with quads has no bitmaps to draw, so use compose()");
        const frame = this.#frameFor(context.canvas, camera, densityOf(context));
        if (frame) this.#painter.paint(context, frame);
        return frame?.complete ?? false;
    }

    /**
     * As `draw`, but it gives the frame for the game to draw. That lasts until the next, or `refresh`.
     * @param {{ width: number, height: number }} size In whole pixels. A canvas will do.
     * @param {Viewpoint} camera
     * @returns {ComposedFrame | undefined} Undefined if the size is empty or the view is closed.
     */
    compose(size, camera) {
        const frame = this.#frameFor(size, camera, 1);
        return frame && Object.assign(frame, this.#atlas?.pack(frame, this.budgetBytes));
    }

    /** Asks again without drawing. */
    refresh() {
        if (this.#drawn && !this.#feed.isAsking) this.#update(this.#drawn.scene.view, this.#drawn.density, true);
    }

    /**
     * What the last draw showed at a point, tall art and sprites included, with all that the daemon knows of it.
     * @param {Point} screen In the pixels that the game draws in.
     * @returns {Promise<Reply & { tile: [x: number, y: number] | null, sprite: number | string | null }>}
     */
    async pick({ x, y }) {
        const { scene: { view, actors, effects }, density } = this.#lastDrawn();
        const asked = withinLimits(view);
        const scale = asked.camera.zoom / view.camera.zoom;
        const along = (/** @type {number} */ place, /** @type {"w" | "h"} */ side) =>
            Math.floor((place * density - view.viewport[side] / 2) * scale + asked.viewport[side] / 2);
        return /** @type {any} */ (this.#session.call({
            op: "pick",
            map: this.map,
            ...asked,
            ...this.#layers(),
            time_ms: this.timeMs,
            actors: actors.filter((actor) => attempt(() => readActor(actor))).map(wireFields),
            fog: effects.fog,
            x: along(x, "w"),
            y: along(y, "h"),
        }));
    }

    /**
     * What the last draw showed at a point, without a round trip.
     * @param {Point} screen In the pixels that the game draws in.
     * @returns {LocalPick}
     */
    pickNow({ x, y }) {
        const { density } = this.#lastDrawn();
        const pixel = { x: Math.floor(x * density), y: Math.floor(y * density) };
        return /** @type {LocalPick} */ (this.#composer.pick(pixel));
    }

    /**
     * @param {Point} position On the grid.
     * @returns {number | undefined} The ground's height there, for a camera's `z`. Undefined if that is not held.
     */
    elevationAt(position) {
        return this.#composer.elevationAt(position);
    }

    /** Frees its bitmaps. */
    close() {
        this.#lifetime.abort();
        this.#feed.close();
        this.#held.cache.close();
        this.#painter = new CanvasPainter();
    }

    #lastDrawn() {
        return this.#drawn ?? refuse("nothing is drawn, so nothing can be picked");
    }

    #layers() {
        return { hide: [...this.hide], show: [...this.show], visible_layers: this.visibleLayers?.slice() };
    }

    /**
     * @param {{ width: number, height: number }} size
     * @param {Viewpoint} camera
     * @param {number} density
     */
    #frameFor(size, camera, density) {
        if (!(size.width >= 1 && size.height >= 1)) return this.#drawn = undefined;
        return this.#update(viewRequestOf(size, camera, density), density, false);
    }

    /**
     * @param {ViewRequest} view
     * @param {number} density
     * @param {boolean} asksAnyway
     */
    #update(view, density, asksAnyway) {
        if (this.#lifetime.signal.aborted) return this.#drawn = undefined;
        const held = this.#held, feed = this.#feed, now = new Viewport(held.grid, view.camera, view.viewport);
        const scene = {
            view,
            ahead: withinLimits(withLookahead(view, held.grid, this.viewport ?? now, now)),
            timeMs: Math.floor(inRange(this.timeMs, "timeMs", -(2 ** 53), 2 ** 53)),
            actors: listOf(this.actors, "actors"),
            effects: readEffects(this),
        };
        const choices = {
            ...this.#layers(),
            ...effectFields(scene.effects, held.layers),
            blocks: this.blocks,
            pickable: this.pickable,
        };
        const problems = feed.moves.make(listOf(this.moves, "moves"), held);
        const canShow = this.#session.canShow(this.map), isAnswered = feed.hasAnswered(choices);
        const frame = this.#composer.compose(scene, canShow && isAnswered && !this.#session.isChanging(this.map));
        frame.problems = frame.problems.concat(problems);
        for (const problem of frame.problems) this.#session.warnOnce(problem);
        this.#drawn = { scene, frame, density };

        if (feed.isAsking) return frame;
        held.cache.trim(this.budgetBytes);
        const hasMoved = this.blocks && JSON.stringify(scene.ahead) !== this.#asked.view;
        const mustAsk = !isAnswered || this.#composer.lacksParts || feed.hasNews || !feed.moves.isEmpty || hasMoved;
        if (canShow && (mustAsk || asksAnyway)) this.#ask(scene.ahead, choices, !mustAsk);
        return frame;
    }

    /**
     * @param {ViewRequest} view
     * @param {Fields} choices
     * @param {boolean} isRoutine
     */
    #ask(view, choices, isRoutine) {
        const preloadBytes = Math.floor(Math.max(Math.min(this.budgetBytes * PRELOAD_SHARE, 2 ** 40), 0));
        this.#asked = { view: JSON.stringify(view), isRoutine, generation: this.#held.generation };
        const fields = { format: this.#format, held: this.#composer.held, preload_bytes: preloadBytes };
        this.#feed.ask({ view, choices, fields });
    }

    /**
     * @param {Reply} reply
     * @param {ViewRequest} view
     * @param {number} latencyMs
     */
    #noteReply(reply, view, latencyMs) {
        const { isRoutine, generation } = this.#asked, drawn = this.#drawn;
        const isNews = !isRoutine || generation !== this.#held.generation || reply.sprites || !drawn?.frame.complete
            || this.#composer.lacksParts || !this.#feed.moves.isEmpty || this.blocks;
        this.grid = this.#held.grid;
        this.error = undefined;
        const frame = frameOf(reply, view, this.#held, drawn?.frame);
        this.dispatchEvent(new CustomEvent("frame", { detail: { frame, latencyMs } }));
        if (isNews) this.#announceChange();
    }

    #announceChange() {
        this.dispatchEvent(new Event("change"));
    }
}
