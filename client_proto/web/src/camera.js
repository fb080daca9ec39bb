import { DEFAULT_GRID, MAX_ZOOM, MIN_ZOOM, WORLD_LIMIT, clamp, gridToWorld, worldToGrid } from "./projection.js";

/** @import { Grid, Point, Rect } from "./types.js" */

/**
 * @typedef {object} CameraOptions
 * @property {Grid} [grid] The map's tile size, by default 64 by 32.
 * @property {Rect} [bounds] A world rectangle that the screen's centre cannot leave.
 * @property {number} [minZoom] From 1/64, the default.
 * @property {number} [maxZoom] Up to 8, the default.
 */

/**
 * @param {Record<string, number>} numbers
 */
function requireFinite(numbers) {
    for (const [name, number] of Object.entries(numbers)) {
        if (!Number.isFinite(number)) throw new RangeError(`${name} must be a finite number, not ${number}`);
    }
}

/**
 * Clamps a centre so that half of the bounds or of the view, whichever is smaller, stays in view.
 * @param {number} centre
 * @param {number} seen
 * @param {number} start
 * @param {number} span
 * @returns {number}
 */
function keepInView(centre, seen, start, span) {
    const slack = (seen - Math.min(seen, span)) / 2;
    return clamp(centre, start - slack, start + span + slack);
}

/**
 * Pans and zooms, and converts between the screen and the grid. The screen is in CSS pixels.
 * A change with an argument out of range throws a RangeError and changes nothing.
 */
export class Camera {
    #grid;
    #bounds;
    #minZoom;
    #maxZoom;
    #centre = { x: 0, y: 0 };
    #zoom = 1;
    #width = 0;
    #height = 0;

    /** @param {CameraOptions} [options] */
    constructor({ grid = DEFAULT_GRID, bounds, minZoom = MIN_ZOOM, maxZoom = MAX_ZOOM } = {}) {
        if (!(MIN_ZOOM <= minZoom && minZoom <= maxZoom && maxZoom <= MAX_ZOOM)) {
            throw new RangeError("minZoom and maxZoom must be in order, and from 1/64 to 8");
        }
        if (!(grid.tileWidth > 0 && grid.tileHeight > 0)) {
            throw new RangeError("grid.tileWidth and grid.tileHeight must be above 0");
        }
        if (bounds) requireFinite({ x: bounds.x, y: bounds.y, w: bounds.w, h: bounds.h });
        this.#grid = { ...grid };
        this.#bounds = bounds && bounds.w > 0 && bounds.h > 0 ? { ...bounds } : undefined;
        this.#minZoom = minZoom;
        this.#maxZoom = maxZoom;
        this.#settle(this.#centre, 1);
    }

    /** The grid position at the screen's centre. */
    get x() { return worldToGrid(this.#grid, this.#centre).x; }
    get y() { return worldToGrid(this.#grid, this.#centre).y; }
    get zoom() { return this.#zoom; }
    get width() { return this.#width; }
    get height() { return this.#height; }

    /**
     * Keeps the centre and the zoom.
     * @param {number} width
     * @param {number} height
     */
    resize(width, height) {
        requireFinite({ width, height });
        this.#width = Math.max(width, 0);
        this.#height = Math.max(height, 0);
        this.#settle(this.#centre, this.#zoom);
    }

    /**
     * Moves right and down by screen pixels. To drag the map, negate the pointer's move.
     * @param {number} dx
     * @param {number} dy
     */
    pan(dx, dy) {
        requireFinite({ dx, dy });
        this.#settle({ x: this.#centre.x + dx / this.#zoom, y: this.#centre.y + dy / this.#zoom }, this.#zoom);
    }

    /** @param {Point} position On the grid. */
    centerOn({ x, y }) {
        requireFinite({ x, y });
        const inReach = { x: clamp(x, -WORLD_LIMIT, WORLD_LIMIT), y: clamp(y, -WORLD_LIMIT, WORLD_LIMIT) };
        this.#settle(gridToWorld(this.#grid, inReach), this.#zoom);
    }

    /**
     * @param {number} zoom
     * @param {Point} [screen] What is there stays there. By default the centre.
     */
    zoomTo(zoom, { x, y } = { x: this.#width / 2, y: this.#height / 2 }) {
        requireFinite({ zoom, x, y });
        if (zoom <= 0) throw new RangeError("zoom must be above 0");
        const closer = 1 / this.#zoom - 1 / clamp(zoom, this.#minZoom, this.#maxZoom);
        this.#settle({
            x: this.#centre.x + (x - this.#width / 2) * closer,
            y: this.#centre.y + (y - this.#height / 2) * closer,
        }, zoom);
    }

    /**
     * Shows all of a world rectangle, as large as leaves `margin` screen pixels on every side.
     * @param {Rect} world
     * @param {number} [margin]
     */
    fit({ x, y, w, h }, margin = 0) {
        requireFinite({ x, y, w, h, margin });
        const across = w > 0 ? (this.#width - 2 * margin) / w : Infinity;
        const down = h > 0 ? (this.#height - 2 * margin) / h : Infinity;
        this.#settle({ x: x + w / 2, y: y + h / 2 }, Math.min(across, down));
    }

    /**
     * @param {Point} position
     * @param {number} [elevation] In world pixels above the ground.
     * @returns {Point}
     */
    gridToScreen(position, elevation = 0) {
        const world = gridToWorld(this.#grid, position, elevation);
        return {
            x: (world.x - this.#centre.x) * this.#zoom + this.#width / 2,
            y: (world.y - this.#centre.y) * this.#zoom + this.#height / 2,
        };
    }

    /**
     * @param {Point} screen
     * @param {number} [elevation]
     * @returns {Point}
     */
    screenToGrid({ x, y }, elevation = 0) {
        return worldToGrid(this.#grid, {
            x: (x - this.#width / 2) / this.#zoom + this.#centre.x,
            y: (y - this.#height / 2) / this.#zoom + this.#centre.y,
        }, elevation);
    }

    /**
     * The tile of level ground under a point.
     * @param {Point} screen
     * @param {number} [elevation]
     * @returns {Point}
     */
    screenToTile(screen, elevation = 0) {
        const { x, y } = this.screenToGrid(screen, elevation);
        return { x: Math.floor(x), y: Math.floor(y) };
    }

    /**
     * @param {Point} centre
     * @param {number} zoom
     */
    #settle({ x, y }, zoom) {
        const bounds = this.#bounds;
        this.#zoom = clamp(zoom, this.#minZoom, this.#maxZoom);
        if (bounds) {
            x = keepInView(x, this.#width / this.#zoom, bounds.x, bounds.w);
            y = keepInView(y, this.#height / this.#zoom, bounds.y, bounds.h);
        }
        this.#centre = { x: clamp(x, -WORLD_LIMIT, WORLD_LIMIT), y: clamp(y, -WORLD_LIMIT, WORLD_LIMIT) };
    }
}
