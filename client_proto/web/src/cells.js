// Grids of numbers to and from the bytes that the protocol carries.

import { IsobakeError } from "./error.js";

/** @import { LayerSource } from "./map_types.js" */

/**
 * @param {ArrayLike<number>} tiles
 * @param {number} max
 * @param {string} name What a message calls them.
 */
function checkTiles(tiles, max, name) {
    const isWrong = (/** @type {number} */ tile) => !(Number.isInteger(tile) && tile >= 0 && tile <= max);
    const wrong = Array.prototype.findIndex.call(tiles, isWrong);
    if (wrong < 0) return;
    throw new IsobakeError("bad_request", `${name}[${wrong}] is ${tiles[wrong]}, not a whole number from 0 to ${max}`);
}

/**
 * @param {ArrayLike<number>} tiles
 * @returns {Uint8Array}
 */
export function packPaletteTiles(tiles) {
    if (tiles instanceof Uint8Array) return tiles;
    checkTiles(tiles, 255, "tiles");
    return Uint8Array.from(tiles);
}

/**
 * @param {LayerSource} layer
 * @returns {LayerSource} The same, with its tiles and its children's as little-endian words.
 */
export function packLayer(layer) {
    const { tiles, layers, name = "" } = layer;
    if (!tiles) return { ...layer, layers: layers?.map(packLayer) };
    checkTiles(tiles, 2 ** 32 - 1, `layer '${name}': tiles`);
    const words = new DataView(new ArrayBuffer(4 * tiles.length));
    for (let i = 0; i < tiles.length; i++) words.setUint32(4 * i, tiles[i], true);
    return { ...layer, tiles: new Uint8Array(words.buffer) };
}

/**
 * @param {Uint8Array} bytes
 * @returns {Uint16Array}
 */
export function unpackCosts(bytes) {
    return Uint16Array.from({ length: bytes.length / 2 }, (_, i) => bytes[2 * i] | bytes[2 * i + 1] << 8);
}
