// Checks of what a game passes, and of what the daemon replies. Each names the cause.
import { IsobakeError } from "../error.js";

export const GRID_LIMIT = 2 ** 30 - 64;

/** @type {(message: string, code?: string) => never} */
export function refuse(message, code = "bad_request") {
    throw new IsobakeError(code, message);
}

/** @type {(value: unknown, name: string, low: number, high: number) => number} */
export function inRange(value, name, low, high) {
    if (typeof value === "number" && value >= low && value <= high) return value;
    return refuse(`${name} is ${String(value)}, but must be a number from ${low} to ${high}`);
}

/** @type {(value: unknown, name: string, low?: number, high?: number) => number} */
export function whole(value, name, low = 0, high = Number.MAX_SAFE_INTEGER) {
    const number = inRange(value, name, low, high);
    return Number.isInteger(number) ? number : refuse(`${name} is ${number}, but must be a whole number`);
}

/** @type {<T>(list: T[], name: string, limit?: number) => T[]} */
export function listOf(list, name, limit = Infinity) {
    if (!Array.isArray(list)) refuse(`${name} must be an array`);
    return list.length <= limit ? list : refuse(`${name} has ${list.length}, and the limit is ${limit}`, "too_large");
}
