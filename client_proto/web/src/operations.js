import { packLayer, packPaletteTiles, unpackCosts } from "./cells.js";

/** @import * as Data from "./map_types.js" */
/** @import { Fields, Rect, Sprite, TileGrid } from "./types.js" */

/** The protocol's operations as typed calls. A Client has them all. */
export class Operations extends EventTarget {
    #call;

    /** @param {(op: string, fields: Fields) => Promise<any>} call */
    constructor(call) {
        super();
        this.#call = call;
    }

    /**
     * Replaces any map of that name.
     * @param {string} map
     * @param {(TileGrid | Data.LayeredMap | { generate: { seed: number } & Fields }) & Fields} source
     * @returns {Data.Revised}
     */
    async putMap(map, source) {
        const tiles = source.tiles && packPaletteTiles(source.tiles);
        return this.#call("put_map", { ...source, map, tiles, layers: source.layers?.map(packLayer) });
    }

    /**
     * @param {string} map
     * @param {string} file A Tiled map in the daemon's `--maps` folder.
     * @param {{ sorted?: string[], allow_missing?: boolean } & Data.Condition} [options]
     * @returns {Data.Answer<{ revision: number } & Data.Warnings>}
     */
    loadMap(map, file, options) {
        return this.#call("load_map", { ...options, map, file });
    }

    /**
     * @param {string} map
     * @returns {Data.Answer<object>}
     */
    dropMap(map) {
        return this.#call("drop_map", { map });
    }

    /**
     * @param {string} map
     * @param {"tmx" | "tmj"} [format]
     * @returns {Data.Answer<{ revision: number, files: { name: string, bytes: Uint8Array<ArrayBuffer> }[] }>}
     */
    exportMap(map, format = "tmx") {
        return this.#call("export_map", { map, format });
    }

    /**
     * @param {string} map
     * @returns {Data.Answer<Data.Description>}
     */
    describe(map) {
        return this.#call("describe", { map });
    }

    /**
     * @param {string} tileset Its name, by which maps can list it.
     * @param {Data.Tileset} fields
     * @returns {Data.Counted}
     */
    putTileset(tileset, fields) {
        return this.#call("put_tileset", { ...fields, tileset });
    }

    /**
     * @param {string} tileset
     * @returns {Data.Counted}
     */
    dropTileset(tileset) {
        return this.#call("drop_tileset", { tileset });
    }

    /**
     * @param {string} map
     * @param {Data.TileEdit[]} tiles All are set, or none.
     * @param {Data.LayerChoice & Data.Condition} [options]
     * @returns {Data.Revised}
     */
    setTiles(map, tiles, options) {
        return this.#call("set_tiles", { ...options, map, tiles });
    }

    /**
     * @param {string} map
     * @param {Data.Area & Data.LayerChoice} area
     * @returns {Data.Answer<{ revision: number, tiles: number[] }>}
     */
    getTiles(map, area) {
        return this.#call("get_tiles", { ...area, map });
    }

    /**
     * @param {string} map
     * @param {number[]} tiles
     * @returns {Data.Answer<{ revision: number, tiles: Data.TileFacts[] }>}
     */
    describeTiles(map, tiles) {
        return this.#call("describe_tiles", { map, tiles });
    }

    /**
     * @param {string} map
     * @param {{ first?: number, count?: number }} [page]
     * @returns {Data.Answer<{ tiles: { tile: number, image?: Uint8Array<ArrayBuffer> }[], next?: number }>}
     */
    getThumbnails(map, page) {
        return this.#call("get_thumbnails", { ...page, map });
    }

    /**
     * @param {string} map
     * @param {[x: number, y: number, height: number][]} heights
     * @param {{ height_scale?: number } & Data.Condition} [options]
     * @returns {Data.Revised}
     */
    setHeights(map, heights, options) {
        return this.#call("set_heights", { ...options, map, heights });
    }

    /**
     * @param {string} map
     * @param {Data.Area} area
     * @returns {Data.Answer<{ revision: number, heights: number[] }>}
     */
    getHeights(map, area) {
        return this.#call("get_heights", { ...area, map });
    }

    /**
     * @param {string} map
     * @param {Partial<Pick<Data.MapObject, "layer" | "class" | "name" | "x" | "y" | "w" | "d">>
     *     & { tiled_cells?: boolean }} [filter]
     * @returns {Data.Answer<{ revision: number, objects: Data.MapObject[] }>}
     */
    getObjects(map, filter) {
        return this.#call("get_objects", { ...filter, map });
    }

    /**
     * @param {string} map
     * @param {({ id: number } & Partial<Data.MapObject>)[]} objects A known id keeps its other fields.
     * @param {{ layer?: string } & Data.Condition} [options]
     * @returns {Data.Revised}
     */
    putObjects(map, objects, options) {
        return this.#call("put_objects", { ...options, map, objects });
    }

    /**
     * @param {string} map
     * @param {number[]} ids
     * @param {Data.Condition} [options]
     * @returns {Data.Revised}
     */
    dropObjects(map, ids, options) {
        return this.#call("drop_objects", { ...options, map, ids });
    }

    /**
     * @param {string} map
     * @param {Data.Pair} from
     * @param {Data.Pair} to
     * @param {Data.PathOptions & Data.Collision & Fields} [options]
     * @returns {Data.Answer<Data.Path>}
     */
    findPath(map, from, to, options) {
        return this.#call("path", { ...options, map, from, to });
    }

    /**
     * @param {string} map
     * @param {Partial<Rect> & Data.Collision} [options]
     * @returns {Data.Answer<{ revision: number, costs: Uint16Array } & Rect>} Row by row; 0 blocks.
     */
    async getCosts(map, options) {
        const reply = await this.#call("get_costs", { ...options, map });
        return { ...reply, costs: unpackCosts(reply.costs) };
    }

    /**
     * @param {string} map
     * @param {Data.ViewFields & { x: number, y: number } & Fields} view With the pixel to look at.
     * @returns {Data.Answer<Data.Picked>}
     */
    pick(map, view) {
        return this.#call("pick", { ...view, map });
    }

    /**
     * @param {string} map
     * @param {Data.ViewFields & { format?: "rgba" | "lz4" | "png" | "jpeg" } & Fields} [view]
     * @returns {Data.Answer<{ revision: number, w: number, h: number, format: string, pixels: Uint8Array }>}
     */
    render(map, view) {
        return this.#call("render", { ...view, map });
    }

    /**
     * @param {string | null} map Null shares it with every map.
     * @param {string} image Its name.
     * @param {Data.ImageSource} source
     * @returns {Data.Counted}
     */
    putImage(map, image, source) {
        return this.#call("put_image", { ...source, ...(map === null ? { shared: true } : { map }), image });
    }

    /**
     * @param {string | null} map Null for a shared image.
     * @param {string} image
     * @returns {Data.Counted}
     */
    dropImage(map, image) {
        return this.#call("drop_image", { ...(map === null ? { shared: true } : { map }), image });
    }

    /**
     * @param {string} map
     * @param {Sprite[]} sprites A known id is replaced.
     * @returns {Data.Counted}
     */
    putSprites(map, sprites) {
        return this.#call("put_sprites", { map, sprites });
    }

    /**
     * @param {string} map
     * @param {([id: number | string, x: number, y: number] | Partial<Sprite>)[]} moves Other fields stay.
     * @returns {Data.Counted}
     */
    moveSprites(map, moves) {
        return this.#call("move_sprites", { map, moves });
    }

    /**
     * @param {string} map
     * @param {(number | string)[]} ids
     * @returns {Data.Counted}
     */
    dropSprites(map, ids) {
        return this.#call("drop_sprites", { map, ids });
    }

    /** @returns {Data.Answer<Record<string, any>>} The daemon's counters. */
    stats() {
        return this.#call("stats", {});
    }
}
