import { asIsobakeError, IsobakeError } from "./error.js";
import { MoveQueue } from "./move_queue.js";
import { readScenery } from "./scene/scenery_reply.js";

/** @import { Session } from "./session.js" */
/** @import { Fields, Reply } from "./types.js" */
/** @import { ViewRequest } from "./view_request.js" */
/** @import { HeldMap } from "./scene/held_map.js" */

/**
 * @typedef {object} Question
 * @property {ViewRequest} view
 * @property {Fields} choices All that decides what a reply holds, apart from where it looks.
 * @property {Fields} fields The rest of the request.
 */
/**
 * @typedef {object} Listener
 * @property {(reply: Reply, view: ViewRequest, latencyMs: number) => void} onReply
 * @property {(error: IsobakeError) => void} onError When requests begin to fail.
 * @property {() => void} onChange
 */

const MAX_HAVE = 2 ** 16;
const RETRY_MS = 250;
const WATCH_MS = 45_000;
/** The errors that moves may have caused, so that sending them again would not help. */
const REFUSALS = ["read_only", "bad_request", "too_large"];

/** @type {(reply: Reply) => ReturnType<typeof readScenery>} */
function checked(reply) {
    try {
        return readScenery(reply);
    } catch (error) {
        throw new IsobakeError("bad_reply", asIsobakeError(error, "bad_reply").message);
    }
}

/**
 * Keeps a held map up to date. One `scenery` is on its way at a time, so nothing that it names in `have` need be
 * evicted meanwhile. When there is nothing to ask, one `watch` is open.
 */
export class SceneryFeed {
    #session;
    #name;
    #map;
    #listener;
    #watcher = 1 + Math.floor(Math.random() * 2 ** 48);
    #isWatching = false;
    #isClosed = false;
    #answered = "";
    #failure = "";
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    #retryTimer;

    moves = new MoveQueue();
    isAsking = false;
    /** Whether the map may have changed since the last request. */
    hasNews = false;

    /**
     * @param {Session} session
     * @param {string} name
     * @param {HeldMap} map
     * @param {Listener} listener
     */
    constructor(session, name, map, listener) {
        this.#session = session;
        this.#name = name;
        this.#map = map;
        this.#listener = listener;
    }

    /**
     * Whether the last reply was for these choices, and came after all of this client's own changes.
     * @param {Fields} choices
     */
    hasAnswered(choices) {
        return this.#answered === this.#keyOf(choices);
    }

    /** @param {Question} question */
    async ask({ view, choices, fields }) {
        const map = this.#map, key = this.#keyOf(choices), moves = this.moves.take(), started = performance.now();
        // A sprite that is not held may be moved into view.
        if (moves.some(({ id }) => !map.sprites.has(id))) map.spritesVersion = 0;
        this.isAsking = true;
        this.hasNews = false;
        try {
            const reply = await this.#session.frame({
                op: "scenery",
                map: this.#name,
                ...view,
                ...choices,
                ...fields,
                ...map.requestFields(),
                moves: moves.length ? moves : undefined,
                have: map.cache.stamps(MAX_HAVE),
                wait_ms: 0,
            });
            const latencyMs = performance.now() - started, scenery = checked(reply);
            await map.cache.add(scenery.parts);
            if (this.#isClosed) return;
            map.take(scenery, view, fields.preload_bytes);
            if (moves.length) this.#noteMoves(moves, reply.move_refused, !!scenery.sprites);
            this.#answered = key;
            this.#failure = "";
            this.isAsking = false;
            this.#listener.onReply(reply, view, latencyMs);
            this.watch();
        } catch (thrown) {
            this.#fail(asIsobakeError(thrown, "bad_reply"), moves);
        }
    }

    async watch() {
        if (this.#isWatching || this.isAsking || this.hasNews || this.#isClosed) return;
        const known = () => (
            { epoch: this.#map.epoch, revision: this.#map.revision, sprite_revision: this.#map.spriteRevision });
        const asked = known();
        this.#isWatching = true;
        const reply = await this.#sendWatch({ ...asked, wait_ms: WATCH_MS });
        this.#isWatching = false;
        // A reply to `scenery` may have told of the change already. If not, the next watch ends at once.
        const isTold = this.isAsking || JSON.stringify(asked) !== JSON.stringify(known());
        if (reply && (!reply.changed || isTold)) {
            this.watch();
        } else if (!this.#isClosed) {
            this.hasNews = true;
            if (!reply) await new Promise((resume) => { this.#retryTimer = setTimeout(resume, RETRY_MS); });
            this.#listener.onChange();
        }
    }

    close() {
        this.#isClosed = true;
        clearTimeout(this.#retryTimer);
        // A watch cannot be withdrawn, but the next of the same watcher ends it.
        if (this.#isWatching) this.#sendWatch({ wait_ms: 0 });
    }

    /** @param {Fields} fields */
    #sendWatch(fields) {
        return this.#session.watch({ op: "watch", map: this.#name, watcher: this.#watcher, ...fields }).catch(() => {});
    }

    /** @param {Fields} choices */
    #keyOf(choices) {
        return JSON.stringify([choices, this.#session.changes]);
    }

    /**
     * @param {Fields[]} moves
     * @param {string | undefined} refusal
     * @param {boolean} hasSprites
     */
    #noteMoves(moves, refusal, hasSprites) {
        this.moves.refusal = refusal ?? "";
        if (!refusal) this.#session.remember({ op: "move_sprites", map: this.#name, moves });
        if (!refusal || hasSprites) return;
        // The refused move was applied to the held sprites, so they must be fetched again.
        this.#map.spritesVersion = 0;
        this.hasNews = true;
    }

    /**
     * @param {IsobakeError} error
     * @param {Fields[]} moves
     */
    #fail(error, moves) {
        if (this.#isClosed || error.code === "closed") return;
        this.#answered = "";
        this.#map.spritesVersion = 0;
        if (!REFUSALS.includes(error.code)) {
            this.moves.putBack(moves);
        } else if (moves.length) {
            this.moves.refusal = error.message;
            this.moves.skipsTurn = true;
            this.isAsking = false;
            this.#listener.onChange();
            return;
        } else {
            // A map that was replaced may have lost a layer that the request named for a tint or for shadows.
            Object.assign(this.#map, { layers: [], version: 0 });
        }
        const isNew = error.message !== this.#failure;
        this.#failure = error.message;
        this.#retryTimer = setTimeout(() => {
            this.isAsking = false;
            this.#listener.onChange();
        }, RETRY_MS);
        if (isNew) this.#listener.onError(error);
    }
}
