import { IsobakeError } from "./error.js";

/** @import { Picture } from "./types.js" */

/**
 * The daemon's raw pixels are premultiplied by alpha, and an ImageData's are not. This rounds so
 * that the canvas, which multiplies again, ends with exactly the daemon's bytes.
 * @param {Uint8Array} pixels Changed in place.
 * @returns {Uint8ClampedArray<ArrayBuffer>} The same memory.
 */
export function unpremultiply(pixels) {
    const buffer = /** @type {ArrayBuffer} */ (pixels.buffer);
    const bytes = new Uint8ClampedArray(buffer, pixels.byteOffset, pixels.length);
    for (let i = 0; i < bytes.length; i += 4) {
        const alpha = bytes[i + 3];
        if (alpha === 255 || alpha === 0) continue;
        const gain = 255 / alpha;
        bytes[i] *= gain;
        bytes[i + 1] *= gain;
        bytes[i + 2] *= gain;
    }
    return bytes;
}

/**
 * @param {Picture} picture
 * @returns {Promise<ImageBitmap>}
 */
export async function makeBitmap({ format, pixels, w, h }) {
    if (typeof createImageBitmap === "undefined") {
        throw new IsobakeError("unsupported", "there is no createImageBitmap here, so a view needs makeBitmap");
    }
    const source = format === "rgba"
        ? new ImageData(unpremultiply(pixels), w, h)
        : new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (pixels)], { type: `image/${format}` });
    return createImageBitmap(source, { colorSpaceConversion: "none" });
}
