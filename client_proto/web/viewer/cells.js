// A map's cells as its editor counts them, and the words for a tile.

/** @import { Description, Fields, Point } from "isobake" */

/** Tiled keeps a tile's flips in the bits above. */
export const TILE_IDS = 2 ** 28;

/** @type {[bit: number, word: string][]} */
const FLIPS = [[2 ** 31, "horizontally"], [2 ** 30, "vertically"], [2 ** 29, "diagonally"]];

/**
 * Tiled's column and row of a tile of the grid. They differ only on a staggered map.
 * @param {Description} description
 * @param {Point} tile
 * @returns {Point}
 */
export function cellOf({ orientation, stagger_axis: axis, stagger_index: index }, { x, y }) {
    if (orientation !== "staggered") return { x, y };
    const across = x - y + Number(index === "even");
    return axis === "y" ? { x: Math.floor(across / 2), y: x + y } : { x: across, y: Math.floor((x + y) / 2) };
}

/**
 * @param {Description} description
 * @param {Point} tile
 * @returns {boolean}
 */
export function isOnMap(description, tile) {
    const { infinite, endless, width, height } = description;
    const { x, y } = cellOf(description, tile);
    return infinite || endless || (x >= 0 && x < width && y >= 0 && y < height);
}

/**
 * @param {number} tile With its flip bits.
 * @returns {string}
 */
export function tileWords(tile) {
    const flips = FLIPS.filter(([bit]) => tile & bit).map(([, word]) => word);
    return `tile ${tile % TILE_IDS}${flips.length ? `, flipped ${new Intl.ListFormat("en").format(flips)}` : ""}`;
}

/**
 * @param {unknown} value A property's.
 * @returns {string}
 */
export const valueWords = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/**
 * @param {{ class?: string, properties?: Fields }} owner A tile or an object.
 * @returns {string[]}
 */
export function dataWords({ class: name, properties = {} }) {
    return [
        ...(name ? [`class ${name}`] : []),
        ...Object.entries(properties).map(([key, value]) => `${key}: ${valueWords(value)}`),
    ];
}

/**
 * @param {string} name
 * @returns {string}
 */
export const layerWords = (name) => name || "(no name)";
