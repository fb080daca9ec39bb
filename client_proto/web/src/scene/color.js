// Colours as numbers whose bytes are R, G, B and A, from the lowest up.
import { nearest } from "./box.js";
import { inRange, refuse } from "./checks.js";

export const WHITE = 0xffffffff;

/** @type {(text: unknown, name: string) => number} */
export function readColor(text, name) {
    if (typeof text !== "string" || !/^#([\da-f]{2}){3,4}$/i.test(text)) {
        return refuse(`${name} must be a colour such as "#3a7d44"`);
    }
    const value = parseInt(text.padEnd(9, "f").slice(1), 16);
    return (value >>> 24 | (value >> 8 & 0xff00) | (value & 0xff00) << 8 | value << 24) >>> 0;
}

/** @type {(value: unknown, name: string) => number} */
export const readOpacity = (value, name) => nearest(inRange(value, name, 0, 1) * 255);

/** @type {(color: number) => string} */
export const cssColor = (color) =>
    `#${[0, 8, 16, 24].map((shift) => (color >>> shift & 255).toString(16).padStart(2, "0")).join("")}`;

/**
 * Channel by channel, rounded to the nearest.
 * @type {(a: number, b: number) => number}
 */
export function multiply(a, b) {
    if (a === WHITE || b === WHITE) return a === WHITE ? b : a;
    let result = 0;
    for (let shift = 0; shift < 32; shift += 8) {
        const product = (a >>> shift & 255) * (b >>> shift & 255) + 128;
        result |= (product + (product >> 8)) >> 8 << shift;
    }
    return result >>> 0;
}

/** @type {(color: number) => number} */
export const premultiply = (color) => multiply(color, ((color >>> 24) * 0x010101 | 0xff000000) >>> 0);

/** @type {(color: number, opacity: number) => number} */
export const faded = (color, opacity) => multiply(color, (opacity << 24 | 0xffffff) >>> 0);
