import { refuse } from "./checks.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads little-endian numbers one after another, and never beyond the end. */
export class ByteReader {
    #bytes;
    #view;
    #what;
    #at = 0;

    /**
     * @param {unknown} bytes
     * @param {string} what For messages.
     */
    constructor(bytes, what) {
        this.#bytes = bytes instanceof Uint8Array ? bytes : refuse(`${what} must be bytes`);
        this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length);
        this.#what = what;
    }

    get left() { return this.#bytes.length - this.#at; }

    u8() { return this.#view.getUint8(this.#take(1)); }
    u16() { return this.#view.getUint16(this.#take(2), true); }
    i16() { return this.#view.getInt16(this.#take(2), true); }
    u32() { return this.#view.getUint32(this.#take(4), true); }
    i32() { return this.#view.getInt32(this.#take(4), true); }
    i64() { return this.u32() + this.i32() * 2 ** 32; }
    f64() { return this.#view.getFloat64(this.#take(8), true); }

    /** @param {number} size */
    text(size) { return decoder.decode(this.#bytes.subarray(this.#take(size), this.#at)); }

    /** @param {number} size Of all that is left. */
    expect(size) {
        if (this.left !== size) refuse(`${this.#what} has ${this.#bytes.length} bytes instead of ${this.#at + size}`);
    }

    /** @param {number} size */
    #take(size) {
        if (size > this.left) refuse(`${this.#what} is cut short`);
        return (this.#at += size) - size;
    }
}
