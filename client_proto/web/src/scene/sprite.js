// A sprite as the client knows it: an actor of a view, or one that the daemon holds.
import { boxAt, nearest } from "./box.js";
import { ByteReader } from "./byte_reader.js";
import { GRID_LIMIT, inRange, refuse, whole } from "./checks.js";
import { WHITE, readColor, readOpacity } from "./color.js";
import { MAX_IMAGE_SIDE, readFacing } from "./sheet.js";

/** @import { Fields } from "../types.js" */
/** @import { Box } from "./box.js" */

const MAX_SIDE = 4096;
const MAX_HEIGHT = 65536;
const MAX_NAME = 255;
const [BOX, IMAGE, TILE] = [1, 2, 3];
const [FLIP, HIDDEN, SCENERY] = [1, 2, 4];
const STYLES = ["opacity", "tint", "flip", "visible", "scenery", "source", "facing", "animation", "start_ms"];
const FIELDS = ["id", "x", "y", "w", "d", "z", "height", "color", "image", "tile", ...STYLES];

/** @type {(value: unknown) => boolean} */
const isGiven = (value) => value !== undefined && value !== null;

/** @type {(value: unknown, name: string) => boolean} */
const readFlag = (value, name) => (typeof value === "boolean" ? value : refuse(`${name} must be true or false`));

/** @type {(value: unknown, name: string, least: number) => string} */
const readName = (value, name, least) => (typeof value === "string" && value.length >= least && value.length <= MAX_NAME
    ? value
    : refuse(`${name} must be a string of ${least} to ${MAX_NAME} bytes`));

/** @type {(source: Fields) => Box | undefined} */
function readSource(source) {
    const parts = Array.isArray(source) ? source : [source.x, source.y, source.w, source.h];
    const [x, y, w, h] = [0, 1, 2, 3].map((i) => whole(parts[i], "each of source", 0, MAX_IMAGE_SIDE));
    if (!w !== !h) refuse("source must be a rectangle inside the image");
    return w ? boxAt(x, y, w, h) : undefined;
}

/**
 * The protocol's fields of a game's sprite or move, without whatever else the game keeps in it.
 * @type {(sprite: Fields) => Fields}
 */
export function wireFields(sprite) {
    if (Array.isArray(sprite)) return { id: sprite[0], x: sprite[1], y: sprite[2] };
    return Object.fromEntries(FIELDS.filter((key) => isGiven(sprite?.[key])).map((key) => [key, sprite[key]]));
}

export class HeldSprite {
    /** @type {number | string} */
    id = 0;
    x = 0;
    y = 0;
    w = 1;
    d = 1;
    z = 0;
    height = 0;
    /** @type {number | undefined} The elevation under it, while the daemon's word for that holds. */
    ground;
    /** It is a box of this colour if it has no image and no tile. */
    color = 0;
    image = "";
    tile = 0;
    opacity = 255;
    tint = WHITE;
    flip = false;
    isHidden = false;
    isScenery = false;
    /** @type {Box | undefined} */
    source;
    facing = 0;
    /** @type {string | number} A name, or the daemon's hash of one. */
    animation = "";
    startMs = 0;

    /**
     * Takes the fields that are given. It may be half changed if one is refused.
     * @param {Fields} fields
     */
    change(fields) {
        const { id, x, y, w, d, z, height, color, image, tile } = fields;
        this.id = typeof id === "string" ? readName(id, "id", 1) : whole(id, "id", Number.MIN_SAFE_INTEGER);
        if ((x ?? this.x) !== this.x || (y ?? this.y) !== this.y || isGiven(w ?? d)) this.ground = undefined;
        this.x = inRange(x ?? this.x, "x", -GRID_LIMIT, GRID_LIMIT);
        this.y = inRange(y ?? this.y, "y", -GRID_LIMIT, GRID_LIMIT);
        this.w = inRange(w ?? this.w, "w", 0, MAX_SIDE);
        this.d = inRange(d ?? this.d, "d", 0, MAX_SIDE);
        this.z = nearest(inRange(z ?? this.z, "z", -MAX_HEIGHT, MAX_HEIGHT));
        this.height = nearest(inRange(height ?? this.height, "height", 0, MAX_HEIGHT));
        const looks = Number(isGiven(color)) + Number(isGiven(image)) + Number(isGiven(tile));
        if (looks > 1) refuse("it needs exactly one of color, image and tile");
        if (looks) {
            this.color = isGiven(color) ? readColor(color, "color") : 0;
            this.image = isGiven(image) ? readName(image, "image", 1) : "";
            this.tile = isGiven(tile) ? whole(tile, "tile", 1, 2 ** 32 - 1) : 0;
        }
        this.#changeStyle(fields);
        return this;
    }

    /** @param {Fields} fields */
    #changeStyle({ opacity, tint, flip, visible, scenery, source, facing, animation, start_ms: startMs }) {
        if (isGiven(opacity)) this.opacity = readOpacity(opacity, "opacity");
        if (isGiven(tint)) this.tint = readColor(tint, "tint");
        if (isGiven(flip)) this.flip = readFlag(flip, "flip");
        if (isGiven(visible)) this.isHidden = !readFlag(visible, "visible");
        if (isGiven(scenery)) this.isScenery = readFlag(scenery, "scenery");
        if (isGiven(source)) this.source = readSource(source);
        if (isGiven(facing)) this.facing = readFacing(facing);
        if (isGiven(animation)) this.animation = readName(animation, "animation", 0);
        if (isGiven(startMs)) this.startMs = Math.floor(inRange(startMs, "start_ms", -(2 ** 53), 2 ** 53));
    }
}

/** @type {(actor: Fields) => HeldSprite} */
export function readActor(actor) {
    if (!isGiven(actor?.x) || !isGiven(actor.y)) refuse("it needs x and y");
    if (!isGiven(actor.color ?? actor.image ?? actor.tile)) refuse("it needs exactly one of color, image and tile");
    const sprite = new HeldSprite().change(actor);
    if (!sprite.image && (sprite.animation || sprite.source)) refuse("only an image has an animation or a source");
    return sprite;
}

/** @type {(reader: ByteReader) => HeldSprite} */
function readRecord(reader) {
    const id = reader.i64(), [x, y, w, d] = [reader.f64(), reader.f64(), reader.f64(), reader.f64()];
    const z = reader.i32(), height = reader.i32(), ground = reader.i32(), value = reader.u32(), start = reader.i64();
    const source = [reader.u16(), reader.u16(), reader.u16(), reader.u16()];
    const sprite = new HeldSprite().change({ id, x, y, w, d, z, height, source, start_ms: start });
    sprite.ground = ground;
    sprite.animation = reader.u32();
    sprite.tint = reader.u32();
    sprite.opacity = reader.u8();
    sprite.facing = whole(reader.u8(), "a sprite's facing", 0, 7);
    const flags = reader.u8(), kind = whole(reader.u8(), "a sprite's kind", BOX, TILE);
    const [name, image] = [reader.u8(), reader.u8()].map((size) => reader.text(size));
    [sprite.flip, sprite.isHidden, sprite.isScenery] = [FLIP, HIDDEN, SCENERY].map((flag) => (flags & flag) !== 0);
    sprite.id = name || id;
    if (kind === IMAGE) sprite.image = image;
    else sprite[kind === BOX ? "color" : "tile"] = value;
    return sprite;
}

/**
 * By id, in the daemon's order.
 * @type {(bytes: unknown) => Map<number | string, HeldSprite>}
 */
export function readSprites(bytes) {
    const sprites = new Map();
    for (const reader = new ByteReader(bytes, "the list of sprites"); reader.left;) {
        const sprite = readRecord(reader);
        sprites.set(sprite.id, sprite);
    }
    return sprites;
}
