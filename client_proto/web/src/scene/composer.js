import { IsobakeError } from "../error.js";
import { Viewport, chunksInWorld } from "../projection.js";
import { encloses, intersection } from "./box.js";
import { inPaintOrder } from "./depth.js";
import { applyTints, fadeWhatHides, hasShadows, shade } from "./effects.js";
import { LightMap } from "./light_map.js";
import { Nearby } from "./nearby.js";
import { pickFrame } from "./pick.js";
import { Placer } from "./placer.js";
import { readActor } from "./sprite.js";

/** @import { ComposedFrame, ShownSprite } from "../frame_types.js" */
/** @import { Fields, Point } from "../types.js" */
/** @import { ViewRequest } from "../view_request.js" */
/** @import { Effects } from "./effects.js" */
/** @import { HeldMap } from "./held_map.js" */

/**
 * @typedef {object} Scene
 * @property {ViewRequest} view
 * @property {ViewRequest} ahead What is fetched: it contains the view, and is within the daemon's limits.
 * @property {number} timeMs
 * @property {Fields[]} actors
 * @property {Effects} effects
 */

/** Makes a frame from a view and what is held, and notes what that lacks. It does no I/O. */
export class Composer {
    #map;
    #light = new LightMap();
    /** @type {{ placer: Placer, nearby: Nearby, sprites: ShownSprite[], timeMs: number } | undefined} */
    #last;

    /** Whether the last frame, or what lies just ahead of it, lacked anything. */
    lacksParts = true;

    /** @param {HeldMap} map */
    constructor(map) {
        this.#map = map;
    }

    /** The `held` field of a `scenery` request. */
    get held() { return this.#last?.nearby.held ?? []; }

    /**
     * @param {Scene} scene
     * @param {boolean} isSettled Whether the map is as the game last left it. If not, its next reply may bring the
     * image or the layer that the scene names, so their lack is no problem yet.
     * @returns {ComposedFrame}
     */
    compose({ view, ahead, timeMs, actors, effects }, isSettled) {
        const map = this.#map, viewport = new Viewport(map.grid, view.camera, view.viewport);
        const nearby = this.#gather(new Viewport(map.grid, ahead.camera, ahead.viewport));
        const placer = new Placer(map, viewport, timeMs, view.camera.z);
        for (const wanted of Object.values(map.wants)) wanted.clear();
        /** @type {string[]} */
        const problems = [];
        const report = (/** @type {string} */ problem) => void (isSettled && problems.push(problem));

        const shown = nearby.things.map((thing) => placer.showThing(thing));
        for (const sprite of map.sprites.values()) shown.push(attempt(() => placer.showSprite(sprite, effects.fog)));
        for (const actor of actors) {
            const blame = (/** @type {string} */ problem) => `actor ${JSON.stringify(actor?.id)}: ${problem}`;
            const sprite = attempt(() => readActor(actor), (problem) => problems.push(blame(problem)));
            const each = sprite && attempt(() => {
                map.sheets.get(sprite.image)?.check(sprite);
                return placer.showSprite(sprite, effects.fog);
            }, (problem) => report(blame(problem)));
            if (each) shown.push(Object.assign(each, { isActor: true }));
        }
        const sprites = inPaintOrder(shown.filter((sprite) => sprite !== undefined), map.grid.tileHeight);

        const groundTints = applyTints(effects.tints, sprites, placer, report);
        if (effects.revealed.length) fadeWhatHides(effects, sprites);
        const light = this.#applyLight(effects, sprites, placer, report);
        for (const sprite of sprites) sprite.faces = sprite.cuboid?.faces(sprite.target, sprite.color);

        for (const [bx, by] of nearby.lostBlocks) map.block(bx, by);
        const holds = (/** @type {typeof nearby.range} */ range) => map.version !== 0 && !map.hasWants
            && nearby.isCurrent(range) && map.hasSprites(chunksInWorld(range, nearby.level));
        this.lacksParts = !holds(nearby.range);
        this.#last = { placer, nearby, sprites, timeMs };
        const complete = isSettled
            && (!this.lacksParts || holds(intersection(viewport.range(nearby.level), nearby.range)));
        const ground = placer.groundBlits(nearby.grounds);
        return { complete, revision: map.revision, viewport, ground, groundTints, light, sprites, problems };
    }

    /** @param {Point} pixel Of the last frame. */
    pick(pixel) {
        return this.#last && pickFrame(this.#last, pixel);
    }

    /**
     * The ground's elevation in the last frame, or undefined if that terrain is not held.
     * @param {Point} position
     */
    elevationAt({ x, y }) {
        const terrain = this.#last?.placer.terrain;
        if (!terrain || !this.#map.version) return undefined;
        if (terrain.isFlat) return 0;
        terrain.missed = false;
        const elevation = terrain.elevationAt(x, y);
        return terrain.missed ? undefined : elevation;
    }

    /** @param {Viewport} ahead */
    #gather(ahead) {
        const range = ahead.range(), last = this.#last?.nearby;
        const isSame = last?.generation === this.#map.generation && last.level === ahead.level
            && encloses(last.range, range) && encloses(range, last.range);
        return isSame ? last : new Nearby(this.#map, range, ahead.level);
    }

    /**
     * @param {Effects} effects
     * @param {ShownSprite[]} sprites
     * @param {Placer} placer
     * @param {(problem: string) => void} report
     */
    #applyLight(effects, sprites, placer, report) {
        if (!(effects.light || effects.fog) || !placer.viewport.w) return undefined;
        const casts = hasShadows(effects, this.#map.layers), blockedBy = effects.light?.blockedBy;
        if (blockedBy && !casts) report(`light.blocked_by: the map has no tile layer '${blockedBy}'`);
        const picture = this.#light.update(effects, placer, casts);
        for (const sprite of sprites) shade(sprite, this.#light.colorOf(sprite.solid));
        return picture;
    }
}

/**
 * Undefined if the action refuses its input.
 * @type {<T>(action: () => T, report?: (problem: string) => void) => T | undefined}
 */
export function attempt(action, report) {
    try {
        return action();
    } catch (error) {
        if (!(error instanceof IsobakeError)) throw error;
        report?.(error.message);
        return undefined;
    }
}
