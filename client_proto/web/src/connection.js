import { IsobakeError } from "./error.js";
import { ID_BYTES, SUBPROTOCOL, packRequest, replyId, unpackReply } from "./wire.js";

/** @import { Fields, Reply } from "./types.js" */

const DIAL_TIMEOUT_MS = 10_000;

let canProbe = Boolean(globalThis.navigator?.userAgent.includes("Firefox"));
// Where a page's security policy forbids the request, its failure says nothing about the daemon.
globalThis.addEventListener?.("securitypolicyviolation", () => { canProbe = false; });

/**
 * After each WebSocket that fails, Firefox delays the next for longer, up to a minute. So there a
 * plain request finds out first whether trying is worth it.
 * @param {string} url
 * @returns {Promise<boolean>} False only if nothing answered.
 */
export async function mayBeListening(url) {
    if (!canProbe) return true;
    const signal = AbortSignal.timeout(DIAL_TIMEOUT_MS);
    const page = new URL("healthz", url.replace(/^ws/, "http"));
    return fetch(page, { mode: "no-cors", cache: "no-store", signal }).then(() => true, () => false);
}

/** One connection, from its dialling to its end. It matches replies to requests. */
export class Connection {
    #socket;
    #nextId = 0;
    #isClosed = false;
    #dialTimer = setTimeout(() => this.close(), DIAL_TIMEOUT_MS);
    #onClose;
    /** @type {Map<number, (message: ArrayBuffer | IsobakeError) => void>} */
    #awaited = new Map();

    /** The daemon hangs up on a longer request. */
    maxRequestBytes = Infinity;

    /**
     * @param {string} url
     * @param {typeof WebSocket} Socket
     * @param {{ onOpen: () => void, onClose: () => void }} handlers
     */
    constructor(url, Socket, { onOpen, onClose }) {
        this.#onClose = onClose;
        try {
            this.#socket = new Socket(url, SUBPROTOCOL);
        } catch (error) {
            clearTimeout(this.#dialTimer);
            throw error;
        }
        this.#socket.binaryType = "arraybuffer";
        this.#socket.onopen = () => {
            clearTimeout(this.#dialTimer);
            onOpen();
        };
        this.#socket.onmessage = ({ data }) => this.#receive(data);
        this.#socket.onerror = this.#socket.onclose = () => this.close();
    }

    /**
     * A daemon that does not answer in time is taken for gone, and the connection closes.
     * @param {Fields} request
     * @param {number} timeoutMs
     * @returns {Promise<Reply>}
     */
    async ask(request, timeoutMs) {
        if (this.#isClosed) throw disconnected();
        const id = this.#nextId = (this.#nextId + 1) % 2 ** 31;
        const message = packRequest(id, request);
        if (message.length > this.maxRequestBytes) {
            const limit = this.maxRequestBytes;
            throw new IsobakeError("too_large", `the request has ${message.length} bytes, and the limit is ${limit}`);
        }
        /** @type {ArrayBuffer | IsobakeError} */
        const outcome = await new Promise((resolve) => {
            const timer = startTimer(timeoutMs, () => {
                resolve(timedOut(request.op));
                this.close();
            });
            this.#awaited.set(id, (result) => {
                clearTimeout(timer);
                resolve(result);
            });
            this.#socket.send(message);
        });
        if (outcome instanceof IsobakeError) throw outcome;
        return unpackReply(outcome);
    }

    close() {
        if (this.#isClosed) return;
        this.#isClosed = true;
        clearTimeout(this.#dialTimer);
        // Node's `ws` would wait half a minute for a silent peer to agree.
        if ("terminate" in this.#socket) /** @type {any} */ (this.#socket).terminate();
        else this.#socket.close();
        for (const settle of this.#awaited.values()) settle(disconnected());
        this.#awaited.clear();
        this.#onClose();
    }

    /** @param {ArrayBuffer | string} message */
    #receive(message) {
        if (typeof message === "string" || message.byteLength < ID_BYTES) {
            this.close();
            return;
        }
        const id = replyId(message);
        this.#awaited.get(id)?.(message);
        this.#awaited.delete(id);
    }
}

/**
 * Unlike setTimeout, it takes Infinity to mean never.
 * @param {number} delayMs
 * @param {() => void} action
 * @returns {ReturnType<typeof setTimeout> | undefined}
 */
export function startTimer(delayMs, action) {
    return delayMs < 2 ** 31 ? setTimeout(action, delayMs) : undefined;
}

/** @returns {IsobakeError} */
export function disconnected() {
    return new IsobakeError("disconnected", "the connection to the daemon was lost");
}

/**
 * @param {string} op
 * @returns {IsobakeError}
 */
export function timedOut(op) {
    return new IsobakeError("timeout", `the daemon did not answer ${op} in time`);
}
