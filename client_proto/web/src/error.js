/** A failure, with the daemon's word for it or one of the client's own. */
export class IsobakeError extends Error {
    /**
     * @param {string} code Such as `unknown_map`, `timeout`, `disconnected` or `closed`.
     * @param {string} message
     */
    constructor(code, message) {
        super(message);
        this.name = "IsobakeError";
        /** @readonly */
        this.code = code;
    }
}

/**
 * @param {unknown} thrown
 * @param {string} code For what has none of its own.
 * @returns {IsobakeError}
 */
export function asIsobakeError(thrown, code) {
    if (thrown instanceof IsobakeError) return thrown;
    return new IsobakeError(code, thrown instanceof Error ? thrown.message : String(thrown));
}
