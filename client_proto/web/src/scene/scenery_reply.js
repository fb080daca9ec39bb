// Checks a reply to `scenery`. The map gets nothing of it until all has passed.
import { CHUNK_SIZE, MAX_LEVEL } from "../projection.js";
import { GRID_LIMIT, listOf, refuse, whole } from "./checks.js";
import { readList } from "./scenery_list.js";
import { Sheet } from "./sheet.js";
import { readSprites } from "./sprite.js";
import { readBlock } from "./terrain.js";

/** @import { Fields, Picture } from "../types.js" */
/** @import { NewPart } from "./part_cache.js" */

/**
 * @typedef {{ name: string, kind: string, parent?: number, shown: boolean, sorted: boolean, elevation: number }} Layer
 */

const MAX_TILE_SIDE = 4096;
const MAX_RELIEF = 2 ** 17;
const MAX_IMAGE_SIDE = 2 ** 16;
const MAX_PLACE = 2 ** 40;
/** About how much larger a list is as objects than as bytes. */
const LIST_GROWTH = 5;

/** @type {(value: unknown) => number} */
const readPlace = (value) => whole(value, "a place", -MAX_PLACE, MAX_PLACE);

/** @type {(format: string, pixels: unknown, w: number, h: number) => Picture} */
function readPicture(format, pixels, w, h) {
    if (!(pixels instanceof Uint8Array) || (format === "rgba" && pixels.length !== w * h * 4)) {
        return refuse("a picture's pixels do not match its size");
    }
    return { format, pixels, w, h };
}

/** @type {(picture: Picture) => Uint8Array} */
function maskOf({ pixels, w, h }) {
    const stride = (w + 7) >> 3, mask = new Uint8Array(stride * h);
    for (let y = 0, at = 0; y < h; y++) {
        for (let x = 0; x < w; x++, at += 4) {
            const hasInk = pixels[at + 3] || pixels[at] | pixels[at + 1] | pixels[at + 2];
            if (hasInk) mask[y * stride + (x >> 3)] |= 1 << (x & 7);
        }
    }
    return mask;
}

/** @type {(image: Fields) => NewPart} */
function readImage(image) {
    const w = whole(image.w, "an image's w", 1, MAX_IMAGE_SIDE), h = whole(image.h, "an image's h", 1, MAX_IMAGE_SIDE);
    const picture = image.pixels ? readPicture(image.format, image.pixels, w, h) : undefined;
    // A copy, so that the whole reply is not kept alive.
    const mask = picture?.format === "rgba" ? maskOf(picture) : image.mask?.slice?.();
    if (!(mask instanceof Uint8Array) || mask.length !== ((w + 7) >> 3) * h) refuse("a mask does not match its image");
    return { stamp: whole(image.stamp, "stamp", 1), w, h, picture, mask, bytes: mask.length, isSheet: !!image.sheet };
}

/** @type {(reply: Fields) => NewPart[]} */
const readParts = ({ lists, terrain_lists: blocks, images, chunks, format }) => [
    ...listOf(lists, "lists").map(({ stamp, bytes }) => (
        { stamp: whole(stamp, "stamp", 1), list: readList(bytes), bytes: bytes.length * LIST_GROWTH })),
    ...listOf(blocks, "terrain_lists").map(({ stamp, bytes }) => (
        { stamp: whole(stamp, "stamp", 1), block: readBlock(bytes), bytes: bytes.length })),
    ...listOf(images, "images").map(readImage),
    ...listOf(chunks, "chunks").filter(({ pixels }) => pixels).map(({ stamp, pixels }) => (
        { stamp, w: CHUNK_SIZE, h: CHUNK_SIZE, picture: readPicture(format, pixels, CHUNK_SIZE, CHUNK_SIZE) })),
];

/** @type {(layer: Fields, index: number) => Layer} */
const readLayer = ({ name, kind, parent, shown, sorted, elevation }, index) => ({
    name: String(name),
    kind,
    parent: parent === undefined ? undefined : whole(parent, "a layer's parent", 0, index - 1),
    shown: !!shown,
    sorted: !!sorted,
    elevation: whole(elevation, "a layer's elevation", -(2 ** 31), 2 ** 31),
});

/**
 * A flat list of places, each followed by a stamp.
 * @type {(list: unknown[], name: string, size: number) => number[][]}
 */
function readGroups(list, name, size) {
    const numbers = listOf(list, name).map((each, i) => ((i + 1) % size ? readPlace(each) : whole(each, name)));
    return Array.from({ length: Math.floor(list.length / size) }, (_, i) => numbers.slice(i * size, (i + 1) * size));
}

/** @param {Fields} reply */
export function readScenery(reply) {
    const { terrain, layers, sheets, sprites } = reply;
    const lowest = whole(terrain.lowest, "lowest", -MAX_RELIEF, MAX_RELIEF);
    const [x0, y0, x1, y1] = [terrain.from[0], terrain.from[1], terrain.to[0], terrain.to[1]]
        .map((edge) => whole(edge, "an edge of the terrain", -GRID_LIMIT - 1, GRID_LIMIT + 1));
    return {
        level: whole(reply.level, "level", 0, MAX_LEVEL),
        grid: {
            tileWidth: whole(reply.tile_width, "tile_width", 1, MAX_TILE_SIDE),
            tileHeight: whole(reply.tile_height, "tile_height", 1, MAX_TILE_SIDE),
        },
        header: {
            epoch: reply.epoch,
            revision: whole(reply.revision, "revision"),
            spriteRevision: whole(reply.sprite_revision, "sprite_revision"),
            version: whole(reply.version, "version", 1),
            edits: whole(reply.edits, "edits"),
            spritesVersion: whole(reply.sprites_version, "sprites_version"),
            imagesVersion: whole(reply.images_version, "images_version"),
            sortedBaked: !!reply.sorted_baked,
            hasPalette: !!terrain.palette,
            lowest,
            highest: whole(terrain.highest, "highest", lowest, MAX_RELIEF),
            bounds: { x0, y0, x1, y1 },
        },
        layers: layers ? listOf(layers, "layers").map(readLayer) : undefined,
        sheets: sheets ? listOf(sheets, "sheets").map((fields) => new Sheet(fields)) : undefined,
        sprites: sprites ? readSprites(sprites) : undefined,
        spritesThinned: !!reply.sprites_thinned,
        allSprites: !!reply.all_sprites,
        chunks: listOf(reply.chunks, "chunks").map((chunk) => ({
            cx: readPlace(chunk.cx),
            cy: readPlace(chunk.cy),
            ground: chunk.unchanged ? 0 : whole(chunk.stamp, "a chunk's stamp"),
            list: chunk.unchanged ? 0 : whole(chunk.list, "a chunk's list"),
            isUnchanged: !!chunk.unchanged,
            isPending: !!chunk.pending,
            isStandIn: !!chunk.stand_in,
        })),
        blocks: readGroups(terrain.blocks, "blocks", 3),
        tiles: readGroups(reply.tiles, "tiles", 2),
        parts: readParts(reply),
    };
}
