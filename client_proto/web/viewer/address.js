// The map and the camera stand in the page's address, so that a reload or a link shows the same.

import { storage } from "./dom.js";

/** @typedef {{ x: number, y: number, zoom: number }} Place */

const KEY = "isobake address";

/** Browsers refuse a page that rewrites its address many times a second. */
const WRITE_MS = 300;

/** @type {string | undefined} What the address is about to become. */
let unwritten;

/** @returns {{ map: string | null, place?: Place }} */
export function readAddress() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const [x, y, zoom] = ["x", "y", "zoom"].map((name) => parseFloat(fields.get(name) ?? ""));
    const isPlace = [x, y, zoom].every(Number.isFinite) && zoom > 0;
    return { map: fields.get("map"), place: isPlace ? { x, y, zoom } : undefined };
}

function write() {
    if (unwritten !== undefined) history.replaceState(null, "", unwritten);
    unwritten = undefined;
}

/**
 * @param {string} map
 * @param {Place} place
 */
export function writeAddress(map, { x, y, zoom }) {
    const short = (/** @type {number} */ number, /** @type {number} */ digits) => `${Number(number.toFixed(digits))}`;
    const hash = `#${new URLSearchParams({ map, x: short(x, 2), y: short(y, 2), zoom: short(zoom, 4) })}`;
    if (unwritten === undefined && hash === location.hash) return;
    if (unwritten === undefined) setTimeout(write, WRITE_MS);
    unwritten = hash;
}

// A reload has read the address before the page hears of it, so the last change goes by storage.
addEventListener("pagehide", () => storage()?.setItem(KEY, unwritten ?? location.hash));
addEventListener("hashchange", () => { unwritten = undefined; });

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
unwritten = (arrival?.type === "reload" && storage()?.getItem(KEY)) || undefined;
write();
