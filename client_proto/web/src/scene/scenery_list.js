// All that a chunk shows besides its baked ground. docs/scenery.md gives the bytes.
import { CHUNK_SIZE } from "../projection.js";
import { NO_BOX, boxAt, union } from "./box.js";
import { ByteReader } from "./byte_reader.js";
import { inRange, refuse, whole } from "./checks.js";

/** @import { Solid } from "../frame_types.js" */
/** @import { Box } from "./box.js" */

/** @typedef {{ stamp: number, endMs: number, box: Box }} ArtFrame Its box is from an item's anchor. */
/** @typedef {{ frames: ArtFrame[], reach: Box }} Animation A still image has one frame. */
/**
 * @typedef {object} SceneryItem
 * @property {number} x Of its anchor, from the chunk's corner.
 * @property {number} y
 * @property {Animation} animation
 * @property {number} tile
 * @property {[x: number, y: number]} cell
 * @property {number} place Among its layer's objects.
 * @property {number} objectId
 * @property {number} layer
 * @property {boolean} isObject
 * @property {Box} square Unless it is sorted, it is clipped to this. From the chunk's corner.
 */
/** @typedef {SceneryItem & { id: string, solid: Solid }} SortedItem */
/**
 * @typedef {{ animations: Animation[], overlay: SceneryItem[], sorted: SortedItem[], baked: SceneryItem[] }} List
 */

const MAX_ITEMS = 2 ** 18;
const MAX_OFFSET = 2 ** 28;
const MAX_SIDE = 2 ** 16;
const MAX_MEASURE = 4e9;
const SQUARES = [0, 1, 2, 3].map((i) => boxAt((i & 1) * CHUNK_SIZE, (i >> 1) * CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE));

/** @type {<T>(length: number, read: () => T) => T[]} */
const repeat = (length, read) => Array.from({ length }, read);

/** @type {(reader: ByteReader) => number} */
const readOffset = (reader) => whole(reader.i32(), "an offset in a list", -MAX_OFFSET, MAX_OFFSET);

/** @type {(reader: ByteReader, count: number) => Animation} */
function readAnimation(reader, count) {
    let endMs = 0;
    const frames = repeat(count, () => {
        const stamp = whole(reader.i64(), "a frame's stamp");
        const side = () => whole(reader.i32(), "a frame's side", stamp ? 1 : 0, MAX_SIDE);
        endMs = whole(reader.i64(), "a frame's end", endMs);
        return { stamp, endMs, box: boxAt(readOffset(reader), readOffset(reader), side(), side()) };
    });
    return { frames, reach: frames.reduce((reach, { box }) => union(reach, box), NO_BOX) };
}

/** @type {(reader: ByteReader, animations: Animation[]) => SceneryItem} */
const readItem = (reader, animations) => ({
    x: readOffset(reader),
    y: readOffset(reader),
    animation: animations[reader.u32()] ?? refuse("an item's animation is not in its list"),
    tile: reader.u32(),
    cell: [reader.i32(), reader.i32()],
    place: reader.u32(),
    objectId: reader.u32(),
    layer: reader.u16(),
    isObject: reader.u8() !== 0,
    square: SQUARES[reader.u8()] ?? refuse("an item's square is above 3"),
});

/** @type {(reader: ByteReader, animations: Animation[]) => SortedItem} */
function readSortedItem(reader, animations) {
    const item = readItem(reader, animations);
    const measure = (low = -MAX_MEASURE) => inRange(reader.f64(), "a measure of an item's box", low, MAX_MEASURE);
    return Object.assign(item, {
        id: item.isObject ? `${item.layer}#${item.place}` : `${item.layer}:${item.cell}`,
        solid: { x: measure(), y: measure(), w: measure(0), d: measure(0), base: measure(), height: measure(0) },
    });
}

/** @type {(bytes: unknown) => List} */
export function readList(bytes) {
    const reader = new ByteReader(bytes, "a list of scenery");
    const [count, frames, overlay, sorted, baked] = repeat(5, () => whole(reader.u32(), "a count", 0, MAX_ITEMS));
    reader.expect(count * 4 + frames * 32 + (overlay + sorted + baked) * 36 + sorted * 48);
    const lengths = repeat(count, () => whole(reader.u32(), "an animation's length", 1));
    if (lengths.reduce((sum, length) => sum + length, 0) !== frames) refuse("a list's frames do not add up");
    const animations = lengths.map((length) => readAnimation(reader, length));
    return {
        animations,
        overlay: repeat(overlay, () => readItem(reader, animations)),
        sorted: repeat(sorted, () => readSortedItem(reader, animations)),
        baked: repeat(baked, () => readItem(reader, animations)),
    };
}

/** @type {(animation: Animation, timeMs: number) => ArtFrame} */
export function frameAt({ frames }, timeMs) {
    const period = frames[frames.length - 1].endMs;
    if (frames.length === 1 || !period) return frames[0];
    // As in Tiled, a frame still shows at the moment at which its duration is up.
    const rest = (timeMs > 0 ? timeMs - 1 : timeMs) % period;
    const phase = rest < 0 ? rest + period : rest;
    return frames.find(({ endMs }) => endMs > phase) ?? frames[0];
}
