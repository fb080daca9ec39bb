import { attempt } from "./scene/composer.js";
import { HeldSprite, wireFields } from "./scene/sprite.js";

/** @import { Fields } from "./types.js" */
/** @import { HeldMap } from "./scene/held_map.js" */

/** The daemon's limit for one request. */
const MAX_MOVES = 16384;

/** A view's moves. Each shows at once, and waits here for the next request, merged with later ones of its sprite. */
export class MoveQueue {
    /** @type {Map<number | string, Fields>} */
    #unsent = new Map();
    /** @type {Map<number | string, string>} Those of the last frame, which need not be sent again. */
    #last = new Map();

    /** Why the daemon refused one of the last that were sent. */
    refusal = "";
    /** Set when moves failed a whole request, so that the next goes without and the picture does not freeze. */
    skipsTurn = false;

    get isEmpty() { return !this.#unsent.size; }

    /**
     * @param {Fields[]} moves
     * @param {HeldMap} map
     * @returns {string[]} Problems.
     */
    make(moves, map) {
        const problems = [], last = this.#last;
        this.#last = new Map();
        for (const move of moves.map(wireFields)) {
            const report = (/** @type {string} */ problem) =>
                problems.push(`moves: sprite ${JSON.stringify(move.id)}: ${problem}`);
            if (!attempt(() => new HeldSprite().change(move), report)) continue;
            const text = JSON.stringify(move);
            this.#last.set(move.id, text);
            if (last.get(move.id) !== text) this.#add(move);
        }
        for (const move of this.#unsent.values()) {
            const sprite = map.sprites.get(move.id);
            if (sprite && (!move.image || map.sheets.has(move.image))) sprite.change(move);
        }
        if (this.refusal) problems.push(`moves: ${this.refusal}`);
        if (!moves.length) this.refusal = "";
        return problems;
    }

    /** @returns {Fields[]} Those to send now. */
    take() {
        const moves = [...this.#unsent.values()].slice(0, this.skipsTurn ? 0 : MAX_MOVES);
        this.skipsTurn = false;
        for (const { id } of moves) this.#unsent.delete(id);
        return moves;
    }

    /** @param {Fields[]} moves That did not arrive. */
    putBack(moves) {
        const later = [...this.#unsent.values()];
        this.#unsent.clear();
        for (const move of [...moves, ...later]) this.#add(move);
    }

    /** @param {Fields} move */
    #add(move) {
        const earlier = { ...this.#unsent.get(move.id) };
        if (move.color ?? move.image ?? move.tile) for (const key of ["color", "image", "tile"]) delete earlier[key];
        this.#unsent.set(move.id, { ...earlier, ...move });
    }
}
