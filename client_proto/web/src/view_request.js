// From a camera and a canvas to the view that the daemon is asked for.
import { MAX_ZOOM, MIN_ZOOM, clamp, worldToGrid } from "./projection.js";

/** @import { Viewport } from "./projection.js" */
/** @import { Context, Grid, Viewpoint } from "./types.js" */

/**
 * A view in the canvas's own pixels.
 * @typedef {{ camera: Required<Viewpoint>, viewport: { w: number, h: number } }} ViewRequest
 */

const MAX_SIDE = 8192;
const AHEAD_FRAMES = 8;
const MAX_AHEAD = 256;

/**
 * A camera that went wrong for a frame shows the origin, as it does in the daemon.
 * @param {number | undefined} value
 * @returns {number}
 */
const coordinate = (value = 0) => (Number.isFinite(value) ? value : 0);

/**
 * @param {Context} context
 * @returns {number} Canvas pixels for each unit of the game's drawing coordinates.
 */
export function densityOf(context) {
    const { a, b } = context.getTransform();
    // A canvas may keep its transform in single precision.
    return Math.round(Math.hypot(a, b) * 1e6) / 1e6 || 1;
}

/**
 * @param {{ width: number, height: number }} size
 * @param {Viewpoint} camera
 * @param {number} density
 * @returns {ViewRequest}
 */
export function viewRequestOf({ width, height }, { x, y, z, zoom = 1 }, density) {
    const scale = zoom > 0 ? clamp(zoom, MIN_ZOOM, MAX_ZOOM) : 1;
    return {
        camera: { x: coordinate(x), y: coordinate(y), z: coordinate(z), zoom: scale * density },
        viewport: { w: Math.floor(width), h: Math.floor(height) },
    };
}

/**
 * The same part of the world, within the daemon's limits on zoom and size.
 * @param {ViewRequest} view
 * @returns {ViewRequest}
 */
export function withinLimits(view) {
    const { camera, viewport: { w, h } } = view;
    const zoom = Math.max(Math.min(camera.zoom, MAX_ZOOM, camera.zoom * MAX_SIDE / Math.max(w, h)), MIN_ZOOM);
    if (zoom === camera.zoom && Math.max(w, h) <= MAX_SIDE) return view;
    const side = (/** @type {number} */ size) => Math.min(Math.ceil(size * zoom / camera.zoom) + 2, MAX_SIDE);
    return { camera: { ...camera, zoom }, viewport: { w: side(w), h: side(h) } };
}

/**
 * Extends the view in the direction of the camera's motion, so that chunks come before they are seen.
 * @param {ViewRequest} view
 * @param {Grid} grid
 * @param {Viewport} before
 * @param {Viewport} now
 * @returns {ViewRequest}
 */
export function withLookahead(view, grid, before, now) {
    if (before.zoom !== now.zoom || before.w !== now.w || before.h !== now.h) return view;
    const { camera, viewport: { w, h } } = view;
    const lead = (/** @type {number} */ step, /** @type {number} */ side) =>
        (Math.abs(step) > MAX_AHEAD || side + MAX_AHEAD > MAX_SIDE
            ? 0
            : clamp(step * AHEAD_FRAMES, -MAX_AHEAD, MAX_AHEAD));
    const across = lead(now.left - before.left, w);
    const down = lead(now.top - before.top, h);
    const shift = worldToGrid(grid, { x: across / 2 / now.zoom, y: down / 2 / now.zoom });
    return {
        camera: { ...camera, x: camera.x + shift.x, y: camera.y + shift.y },
        viewport: { w: w + Math.abs(across), h: h + Math.abs(down) },
    };
}
