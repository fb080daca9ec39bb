// The map and the camera stand in the page's address, so that a reload or a link shows the same.

/** @typedef {{ x: number, y: number, zoom: number }} Place */

/** @returns {{ map: string | null, place?: Place }} */
export function readAddress() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const [x, y, zoom] = ["x", "y", "zoom"].map((name) => parseFloat(fields.get(name) ?? ""));
    const isPlace = [x, y, zoom].every(Number.isFinite) && zoom > 0;
    return { map: fields.get("map"), place: isPlace ? { x, y, zoom } : undefined };
}

/**
 * @param {string} map
 * @param {Place} place
 */
export function writeAddress(map, { x, y, zoom }) {
    const short = (/** @type {number} */ number, /** @type {number} */ digits) => `${Number(number.toFixed(digits))}`;
    const hash = `#${new URLSearchParams({ map, x: short(x, 2), y: short(y, 2), zoom: short(zoom, 4) })}`;
    if (hash !== location.hash) history.replaceState(null, "", hash);
}
