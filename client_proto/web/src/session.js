import { IsobakeError, asIsobakeError } from "./error.js";
import { ChangeLog, replacesMap } from "./change_log.js";
import { RequestQueue } from "./request_queue.js";
import { Connection, disconnected, mayBeListening } from "./connection.js";

/** @import { ClientOptions, Fields, Hello, Reply, Status } from "./types.js" */

const PROTOCOL = 1;
const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 2000;
const MAX_WARNINGS = 256;
/** The daemon works on 8 requests of a connection at a time, and open watches must not take them all. */
const MAX_WATCHES = 4;
const POLL_MS = 100;

/**
 * Keeps a connection to a daemon. It reconnects, and replays the change log to a daemon that has
 * restarted before it sends any other request.
 */
export class Session {
    #url;
    #options;
    #events;
    #changeLog = new ChangeLog();
    // Frames have a queue of their own, so that they need not wait for a slow call.
    #calls = new RequestQueue();
    #frames = new RequestQueue();
    /** @type {Connection | undefined} */
    #connection;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    #retryTimer;
    #retryMs = FIRST_RETRY_MS;
    #watches = 0;
    /** @type {Set<string>} */
    #warnings = new Set();

    /** @type {Status} */
    status = "connecting";
    /** @type {Hello | undefined} */
    hello;
    /** Rises whenever the maps may have changed: after an edit, or on connecting. */
    changes = 0;

    /**
     * @param {string} url
     * @param {ClientOptions & Required<Omit<ClientOptions, "token">>} options
     * @param {EventTarget} events
     */
    constructor(url, options, events) {
        this.#url = url;
        this.#options = options;
        this.#events = events;
        this.#dial();
    }

    /**
     * @param {Fields} request
     * @param {number} [timeoutMs] By default `put_map` and `load_map` have none.
     * @returns {Promise<Reply>}
     */
    call(request, timeoutMs = replacesMap(request) ? Infinity : this.#options.timeoutMs) {
        return this.#calls.add(request, timeoutMs);
    }

    /**
     * @param {string} map
     * @returns {boolean} False while offline, and while a request to replace that map is unanswered.
     */
    canShow(map) {
        return this.status === "online"
            && !this.#calls.holds((request) => request.map === map && replacesMap(request));
    }

    /**
     * @param {Fields} request
     * @returns {Promise<Reply>}
     */
    frame(request) {
        return this.#frames.add(request, this.#options.timeoutMs);
    }

    /**
     * @param {string} map
     * @returns {boolean} Whether a change that may reach that map is unanswered.
     */
    isChanging(map) {
        return this.#calls.holds((request) => (request.map ?? map) === map && ChangeLog.isChange(request));
    }

    /**
     * Sends a `watch`. It bypasses the queues, since it waits for long, and is not sent again after
     * a reconnect. If too many are open, it polls once after a pause instead.
     * @param {Fields} request
     * @returns {Promise<Reply>}
     */
    async watch(request) {
        const polls = request.wait_ms > 0 && this.#watches >= MAX_WATCHES, waitMs = polls ? 0 : request.wait_ms;
        if (polls) await new Promise((resume) => setTimeout(resume, POLL_MS));
        if (!this.#connection || this.status !== "online") throw disconnected();
        if (waitMs) this.#watches++;
        try {
            return await this.#ask(this.#connection, { ...request, wait_ms: waitMs }, waitMs + this.#options.timeoutMs);
        } finally {
            if (waitMs) this.#watches--;
        }
    }

    /** @param {Fields} request A change that took effect, to make again after a restart. */
    remember(request) {
        if (this.#options.restore) this.#changeLog.record(request);
    }

    /** @param {string} token */
    setToken(token) {
        this.#options.token = token;
        if (this.status !== "unauthorized") return;
        this.#calls.pause();
        this.#frames.pause();
        this.#dial();
        this.#report("connecting");
    }

    close() {
        this.#stop("closed", new IsobakeError("closed", "the client is closed"));
    }

    #dial() {
        /** @type {Connection} */
        const connection = this.#connection = new Connection(this.#url, this.#options.WebSocket, {
            onOpen: () => this.#handshake(connection),
            onClose: () => connection === this.#connection && this.#dialLater(),
        });
    }

    async #dialIfListening() {
        const timer = this.#retryTimer;
        const isListening = await mayBeListening(this.#url);
        if (timer !== this.#retryTimer) return;
        if (isListening) this.#dial();
        else this.#dialLater();
    }

    #dialLater() {
        this.#connection = undefined;
        this.#calls.pause();
        this.#frames.pause();
        // The pause is random, so that many clients do not all come back at once.
        this.#retryTimer = setTimeout(() => this.#dialIfListening(), this.#retryMs * (0.5 + Math.random() / 2));
        this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
        this.#report("offline");
    }

    /** @param {Connection} connection */
    async #handshake(connection) {
        try {
            const hello = /** @type {Hello} */ (
                await this.#ask(connection, { op: "hello" }, this.#options.timeoutMs));
            connection.maxRequestBytes = hello.limits.request_bytes;
            const restarted = this.hello !== undefined && this.hello.epoch !== hello.epoch;
            if (restarted) await this.#restore(connection);
            if (connection !== this.#connection) return;
            this.hello = hello;
            this.#serve(connection);
            if (restarted) this.#events.dispatchEvent(new Event("restart"));
        } catch (thrown) {
            const error = asIsobakeError(thrown, "bad_reply");
            if (error.code === "unauthorized") this.#stop("unauthorized", error);
            else connection.close();
        }
    }

    /**
     * A request that the new daemon refuses is reported, and keeps none of the others back.
     * @param {Connection} connection
     */
    async #restore(connection) {
        for (const request of this.#changeLog.requests()) {
            await this.#ask(connection, request, Infinity).catch((error) => {
                if (error.code === "disconnected") throw error;
                this.#events.dispatchEvent(new CustomEvent("error", { detail: error }));
            });
        }
    }

    /** @param {Connection} connection */
    #serve(connection) {
        this.#retryMs = FIRST_RETRY_MS;
        this.#frames.open((request, timeoutMs) => this.#ask(connection, request, timeoutMs));
        this.#calls.open(async (request, timeoutMs) => {
            const reply = await this.#ask(connection, request, timeoutMs);
            if (ChangeLog.isChange(request)) {
                this.remember(request);
                this.#noteChange();
            }
            return reply;
        });
        this.#report("online");
        this.#noteChange();
    }

    /**
     * @param {Connection} connection
     * @param {Fields} request
     * @param {number} timeoutMs
     * @returns {Promise<Reply>}
     */
    async #ask(connection, request, timeoutMs) {
        const reply = await connection.ask({ v: PROTOCOL, token: this.#options.token, ...request }, timeoutMs);
        for (const key of reply.ignored ?? []) this.warnOnce(`${request.op}: the daemon ignored the key '${key}'`);
        return reply;
    }

    /** @param {string} detail */
    warnOnce(detail) {
        if (this.#warnings.has(detail) || this.#warnings.size === MAX_WARNINGS) return;
        this.#warnings.add(detail);
        const event = new CustomEvent("warning", { detail, cancelable: true });
        if (this.#events.dispatchEvent(event)) console.warn(`isobake: ${detail}`);
    }

    /**
     * @param {Status} status
     * @param {IsobakeError} error
     */
    #stop(status, error) {
        const connection = this.#connection;
        this.#connection = undefined;
        clearTimeout(this.#retryTimer);
        this.#retryTimer = undefined;
        this.#calls.refuse(error);
        this.#frames.refuse(error);
        connection?.close();
        this.#report(status);
    }

    #noteChange() {
        this.changes++;
        this.#events.dispatchEvent(new Event("change"));
    }

    /** @param {Status} status */
    #report(status) {
        if (status === this.status) return;
        this.status = status;
        this.#events.dispatchEvent(new Event("status"));
    }
}
