// nng's REQ/REP over a WebSocket: a 32-bit request id with its top bit set, then one msgpack map.
import { Decoder, Encoder } from "@msgpack/msgpack";

import { IsobakeError, asIsobakeError } from "./error.js";

/** @import { Fields, Reply } from "./types.js" */

export const SUBPROTOCOL = "rep.sp.nanomsg.org";
export const ID_BYTES = 4;

/**
 * @param {number} id From 0 to 2^31 - 1.
 * @param {Fields} request
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function packRequest(id, request) {
    let body;
    try {
        body = new Encoder({ ignoreUndefined: true }).encodeSharedRef(request);
    } catch (error) {
        throw asIsobakeError(error, "bad_request");
    }
    const message = new Uint8Array(ID_BYTES + body.length);
    new DataView(message.buffer).setUint32(0, id + 2 ** 31);
    message.set(body, ID_BYTES);
    return message;
}

/**
 * @param {ArrayBuffer} message
 * @returns {number}
 */
export function replyId(message) {
    return new DataView(message).getUint32(0) - 2 ** 31;
}

// The decoder refuses a whole message for a key `__proto__`, which a map's property may be named.
const renamingKeys = {
    canBeCached: (/** @type {number} */ length) => length === "__proto__".length,
    decode(/** @type {Uint8Array} */ bytes, /** @type {number} */ start, /** @type {number} */ length) {
        const key = new TextDecoder().decode(bytes.subarray(start, start + length));
        return key === "__proto__" ? "_proto_" : key;
    },
};

/**
 * @param {Uint8Array} body
 * @returns {any}
 */
function decode(body) {
    try {
        return new Decoder().decode(body);
    } catch {
        return new Decoder({ keyDecoder: renamingKeys }).decode(body);
    }
}

/**
 * Throws the failure that the reply reports. Pixels stay views of `message`.
 * @param {ArrayBuffer} message
 * @returns {Reply}
 */
export function unpackReply(message) {
    let reply;
    try {
        reply = decode(new Uint8Array(message, ID_BYTES));
    } catch (error) {
        throw asIsobakeError(error, "bad_reply");
    }
    if (reply?.ok === true) return reply;
    throw new IsobakeError(reply?.error ?? "bad_reply", reply?.message ?? "the reply has no `ok`");
}
