import { IsobakeError, asIsobakeError } from "./error.js";
import { startTimer, timedOut } from "./connection.js";

/** @import { Fields, Reply } from "./types.js" */

/**
 * @typedef {object} QueuedRequest
 * @property {Fields} request
 * @property {number} deadline On the clock of `performance.now()`.
 * @property {number} attempts
 * @property {(reply: Reply) => void} resolve
 * @property {(error: IsobakeError) => void} reject
 * @property {ReturnType<typeof setTimeout>} [timer] Runs while it waits for its turn.
 */

/** @typedef {(request: Fields, timeoutMs: number) => Promise<Reply>} Sender */

const MAX_WAITING = 4096;
const MAX_ATTEMPTS = 3;

/**
 * Requests that go one at a time, and so take effect in order. One that loses its connection goes
 * again on the next, which is safe: doing a request twice in a row is the same as doing it once.
 */
export class RequestQueue {
    /** @type {QueuedRequest[]} */
    #waiting = [];
    /** @type {QueuedRequest | undefined} */
    #current;
    /** @type {Sender | undefined} */
    #send;
    /** @type {IsobakeError | undefined} */
    #refusal;

    /**
     * @param {Fields} request
     * @param {number} timeoutMs
     * @returns {Promise<Reply>}
     */
    add(request, timeoutMs) {
        return new Promise((resolve, reject) => {
            if (this.#waiting.length >= MAX_WAITING) {
                throw new IsobakeError("busy", `${MAX_WAITING} calls are waiting already`);
            }
            const deadline = performance.now() + timeoutMs;
            this.#enqueue({ request, deadline, attempts: 0, resolve, reject }, this.#waiting.length);
            this.#advance();
        });
    }

    /**
     * @param {(request: Fields) => boolean} matches
     * @returns {boolean}
     */
    holds(matches) {
        return [this.#current, ...this.#waiting].some((queued) => queued && matches(queued.request));
    }

    /** @param {Sender} send */
    open(send) {
        this.#send = send;
        this.#refusal = undefined;
        this.#advance();
    }

    pause() {
        this.#send = this.#refusal = undefined;
    }

    /**
     * Fails what waits, and all that follows until the queue is opened or paused.
     * @param {IsobakeError} error
     */
    refuse(error) {
        this.#send = undefined;
        this.#refusal = error;
        for (const queued of this.#waiting.splice(0)) {
            clearTimeout(queued.timer);
            queued.reject(error);
        }
    }

    /**
     * @param {QueuedRequest} queued
     * @param {number} place
     */
    #enqueue(queued, place) {
        if (this.#refusal) {
            queued.reject(this.#refusal);
            return;
        }
        this.#waiting.splice(place, 0, queued);
        queued.timer = startTimer(queued.deadline - performance.now(), () => {
            this.#waiting.splice(this.#waiting.indexOf(queued), 1);
            queued.reject(timedOut(queued.request.op));
        });
    }

    async #advance() {
        while (this.#send && !this.#current && this.#waiting.length) {
            const queued = this.#current = /** @type {QueuedRequest} */ (this.#waiting.shift());
            clearTimeout(queued.timer);
            try {
                queued.resolve(await this.#send(queued.request, queued.deadline - performance.now()));
            } catch (thrown) {
                const error = asIsobakeError(thrown, "bad_request");
                if (error.code === "disconnected" && ++queued.attempts < MAX_ATTEMPTS) this.#enqueue(queued, 0);
                else queued.reject(error);
            }
            this.#current = undefined;
        }
    }
}
