import { isOnMap, layerWords } from "./cells.js";
import { find } from "./dom.js";
import { latest } from "./latest.js";

/** @import { Client, MapObject, Point, Rect } from "isobake" */
/** @import { Scene, Shown } from "./scene.js" */

/** With more cells than this on the screen, each is a speck. */
const MAX_CELLS = 512 * 512;

/** The area that is fetched moves in steps of this many cells, so that a small pan asks nothing. */
const STEP = 16;

/** The objects and the blocked cells around the screen. Its `change` event tells that they are new. */
export class MapData extends EventTarget {
    #client;
    #scene;
    #showsObjects = find("show-objects", HTMLInputElement);
    #showsCollision = find("show-collision", HTMLInputElement);
    #collisionLayer = find("collision-layer", HTMLSelectElement);
    #asked = "";
    #offered = "";
    #fetch = latest(() => this.#ask(), (found) => {
        ({ objects: this.objects = [], blocked: this.blocked = [] } = found ?? {});
        this.dispatchEvent(new Event("change"));
    });

    /** @type {MapObject[]} */
    objects = [];
    /** @type {Point[]} The cells that no path may enter. */
    blocked = [];

    /**
     * @param {Client} client
     * @param {Scene} scene
     */
    constructor(client, scene) {
        super();
        this.#client = client;
        this.#scene = scene;
        for (const control of [this.#showsObjects, this.#showsCollision, this.#collisionLayer]) {
            control.addEventListener("change", () => this.#update());
        }
        scene.addEventListener("map", () => this.#offerLayers());
        for (const type of ["move", "edit", "map"]) scene.addEventListener(type, () => this.#update());
    }

    #offerLayers() {
        const { palette, layers = [] } = this.#scene.shown?.description ?? {};
        const candidates = palette ? [] : layers.filter(({ kind }) => kind === "tiles" || kind === "objects");
        const names = [...new Set(candidates.map(({ name }) => name))];
        if (JSON.stringify(names) === this.#offered) return;
        this.#offered = JSON.stringify(names);
        const likely = names.find((name) => /collision|collid|block/i.test(name));
        const options = names.map((name) => new Option(`And layer ${layerWords(name)}`, name, false, name === likely));
        this.#collisionLayer.replaceChildren(new Option("Tiles’ costs and shapes alone"), ...options);
    }

    /** @returns {Rect | undefined} The part of the grid that the screen may show. */
    #area() {
        const { camera, shown } = this.#scene;
        if (!shown) return undefined;
        const { infinite, endless, tile_bounds: bounds } = shown.description;
        const corners = [0, 1, 2, 3].map((i) =>
            camera.screenToGrid({ x: (i & 1) * camera.width, y: (i >> 1) * camera.height }));
        const [[x, w], [y, h]] = /** @type {const} */ ([["x", "w"], ["y", "h"]]).map(([axis, side]) => {
            const steps = corners.map((corner) => corner[axis] / STEP);
            const [least, most] = infinite || endless
                ? [-Infinity, Infinity]
                : [bounds[axis], bounds[axis] + bounds[side]];
            const low = Math.max(Math.floor(Math.min(...steps)) * STEP, least);
            const high = Math.min(Math.ceil(Math.max(...steps)) * STEP, most);
            return [low, high - low];
        });
        return w > 0 && h > 0 ? { x, y, w, h } : undefined;
    }

    #update() {
        const { shown, revision } = this.#scene;
        const collides = this.#showsCollision.checked;
        const area = this.#area();
        this.#collisionLayer.hidden = !collides || this.#collisionLayer.length < 2;
        find("collision-note", HTMLElement).hidden = !collides || !area || area.w * area.h <= MAX_CELLS;
        const choices = [this.#showsObjects.checked, collides, this.#collisionLayer.selectedIndex];
        const asked = JSON.stringify([shown?.view.map, revision, area, choices]);
        if (asked !== this.#asked) this.#fetch();
        this.#asked = asked;
    }

    /** @returns {Promise<{ objects: MapObject[], blocked: Point[] } | undefined>} */
    async #ask() {
        const { shown } = this.#scene;
        const area = this.#area();
        if (!shown || !area) return undefined;
        const hasObjects = shown.description.layers.some(({ kind }) => kind === "objects");
        const reply = hasObjects && this.#showsObjects.checked
            ? await this.#client.getObjects(shown.view.map, { x: area.x, y: area.y, w: area.w, d: area.h })
            : undefined;
        const collides = this.#showsCollision.checked && area.w * area.h <= MAX_CELLS;
        return { objects: reply?.objects ?? [], blocked: collides ? await this.#blockedIn(shown, area) : [] };
    }

    /**
     * @param {Shown} shown
     * @param {Rect} area
     * @returns {Promise<Point[]>}
     */
    async #blockedIn({ view: { map }, description }, area) {
        const layer = this.#collisionLayer.selectedIndex > 0 ? this.#collisionLayer.value : undefined;
        const rules = description.palette ? {} : { collision_shapes: true, collision_layer: layer };
        const { costs } = await this.#client.getCosts(map, { ...area, ...rules });
        return Array.from({ length: area.w * area.h }, (_, i) => i)
            .filter((i) => !costs[i])
            .map((i) => ({ x: area.x + i % area.w, y: area.y + Math.floor(i / area.w) }))
            .filter((tile) => isOnMap(description, tile));
    }
}
