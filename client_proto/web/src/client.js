import { IsobakeError, asIsobakeError } from "./error.js";
import { Operations } from "./operations.js";
import { Session } from "./session.js";
import { View } from "./view.js";

/** @import { ClientOptions, Fields, Hello, Reply, Status, ViewOptions } from "./types.js" */

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * A connection to a daemon that reconnects by itself. Calls may be made at once: they wait for the
 * daemon, take effect in the order made, and fail with an IsobakeError.
 *
 * Its events: `status`; `change` when one of its changes took effect or it came online; `restart`
 * once a new daemon has been given what the old one had; and `error` with an IsobakeError for
 * each part of that which was refused. `warning`, with a sentence, tells once of each key that the
 * daemon ignored, and of each of a view's problems; unless it is cancelled, that goes to the console too.
 */
export class Client extends Operations {
    #session;
    #isLocal;

    /**
     * @param {string} url Such as `ws://127.0.0.1:7412`.
     * @param {ClientOptions} [options]
     */
    constructor(url, { token, timeoutMs = 30_000, restore = true, WebSocket = globalThis.WebSocket } = {}) {
        super((op, fields) => this.call(op, fields));
        if (!/^wss?:\/\//.test(url) || !URL.canParse(url)) {
            throw new IsobakeError("bad_request", `"${url}" is not a ws:// or wss:// URL`);
        }
        this.#isLocal = LOOPBACK.test(new URL(url).hostname);
        this.#session = new Session(url, { token, timeoutMs, restore, WebSocket }, this);
    }

    /** @returns {Status} */
    get status() { return this.#session.status; }

    /** @returns {Hello | undefined} What the daemon said of itself when last it was reached. */
    get hello() { return this.#session.hello; }

    /**
     * Any operation of the protocol. `fields` are copied, so the caller may change them at once.
     * @param {string} op
     * @param {Fields} [fields]
     * @param {{ timeoutMs?: number }} [options]
     * @returns {Promise<Reply>}
     */
    async call(op, fields = {}, { timeoutMs } = {}) {
        let request;
        try {
            request = { ...structuredClone(fields), op };
        } catch (error) {
            throw asIsobakeError(error, "bad_request");
        }
        return this.#session.call(request, timeoutMs);
    }

    /**
     * @param {string} map It need not exist yet.
     * @param {ViewOptions} [options]
     * @returns {View}
     */
    view(map, options = {}) {
        const format = options.format ?? (this.#isLocal ? "rgba" : "png");
        return new View(this.#session, this, map, { ...options, format });
    }

    /**
     * A client whose status is `unauthorized` tries again.
     * @param {string} token
     */
    setToken(token) {
        this.#session.setToken(token);
    }

    /** Fails the calls that are under way, and stops dialling. */
    close() {
        this.#session.close();
    }
}
