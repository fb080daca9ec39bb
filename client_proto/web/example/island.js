// The level and its art, all made in code.

/** @import { Client, Point, Sprite } from "isobake" */

export const MAP = "example";
export const SIZE = 40;
export const START = { x: 20.5, y: 20.5 };
const [WATER, SAND, GRASS, MOSS, FOREST] = [1, 2, 3, 4, 5];

// A cost of 0 closes a tile to paths.
const palette = [
    { tile: WATER, color: "#3f88c5", elevation: -6, cost: 0 },
    { tile: SAND, color: "#d9c58b" },
    { tile: GRASS, color: "#63a55c" },
    { tile: MOSS, color: "#579a56" },
    { tile: FOREST, color: "#3f7a47", cost: 0 },
];

/** @type {(turn: number, distance: number) => Point} */
const around = (turn, distance) => ({
    x: Math.floor(START.x + distance * Math.cos(turn)) + 0.5,
    y: Math.floor(START.y + distance * Math.sin(turn)) + 0.5,
});

export const GEMS = [3, 7, 9, 11, 12, 12].map((distance, i) => around(i * 2.4, distance));

const tiles = Uint8Array.from({ length: SIZE * SIZE }, (_, i) => {
    const x = i % SIZE + 0.5, y = Math.floor(i / SIZE) + 0.5, chance = Math.abs(Math.sin(i * 12.9898) * 43758) % 1;
    const shore = 16.5 + Math.sin(x / 2) + Math.cos(y / 3) - Math.hypot(x - START.x, y - START.y);
    const isClearing = [START, ...GEMS].some((place) => Math.hypot(x - place.x, y - place.y) < 2);
    if (shore < 1.5) return shore < 0 ? WATER : SAND;
    return chance < 0.1 && !isClearing ? FOREST : chance < 0.6 ? GRASS : MOSS;
});

/** @type {(place: Point) => boolean} */
export const isOpen = ({ x, y }) => [SAND, GRASS, MOSS].includes(tiles[Math.floor(y) * SIZE + Math.floor(x)]);

/** @type {Sprite[]} They are scenery, so they stay in the part of the fog that is remembered. */
const trees = [...tiles.keys()].filter((i) => tiles[i] === FOREST)
    .map((i) => ({ id: i, x: i % SIZE, y: Math.floor(i / SIZE), image: "tree", flip: i % 2 === 0, scenery: true }));

/** @typedef {[color: string, path: string][]} Shapes */

/**
 * Each row of frames is a row of the sheet.
 * @param {number} w
 * @param {number} h
 * @param {Shapes[][]} rows
 */
async function sheetOf(w, h, rows) {
    const canvas = new OffscreenCanvas(w * rows[0].length, h * rows.length);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    rows.forEach((frames, row) => frames.forEach((shapes, column) => {
        context.setTransform(1, 0, 0, 1, column * w, row * h);
        for (const [fillStyle, path] of shapes) Object.assign(context, { fillStyle }).fill(new Path2D(path));
    }));
    const pixels = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
    return { format: /** @type {const} */ ("png"), pixels, frame_width: w, frame_height: h };
}

/** @type {(x: number, y: number, across: number, down?: number) => string} */
const oval = (x, y, across, down = across) => `M${x - across} ${y}a${across} ${down} 0 1 0 0-0.01z`;

/** @type {(stride: number, showsFace: boolean) => Shapes} */
const heroShapes = (stride, showsFace) => [
    ["#0005", oval(16, 43, 10, 4)],
    ["#3a2c28", `M${11 + stride} 33h4v11h-4z M${17 - stride} 33h4v11h-4z`],
    ["#c2452d", `M16 12L26 36H6z ${oval(16, 11, 8)}`],
    [showsFace ? "#f2cfa6" : "#a63a26", oval(18, 12, 5)],
    ["#ffe08a", oval(28, 28 + stride / 2, 3, 4)],
];

/** @type {Shapes} */
const treeShapes = [
    ["#0004", oval(28, 80, 18, 7)],
    ["#6b4a2f", "M24 60h8v22h-8z"],
    ["#2c6b45", "M28 24L54 68H2z"],
    ["#38824f", "M28 2L47 44H9z"],
    ["#0002", "M28 2L47 44H40L54 68H28z"],
];

/** @type {(lift: number) => Shapes} */
const gemShapes = (lift) => [
    ["#4fe3ff", `M12 ${6 - lift}l10 10-10 14-10-14z`],
    ["#e0fbff", `M12 ${6 - lift}v24l-10-14z`],
];

/** @type {(lift: number) => Shapes} */
const wispShapes = (lift) => [
    ["#d9a8ffcc", `M3 ${34 - lift}v-16a11 11 0 0 1 22 0v16l-5-4-6 4-6-4z`],
    ["#31104a", `${oval(10, 18 - lift, 2, 3)} ${oval(18, 18 - lift, 2, 3)}`],
];

/** @param {Client} client */
export async function putIsland(client) {
    const bobbing = [0, 2, 4, 2], animations = [{ name: "bob", count: 4, frame_ms: 160 }];
    const images = {
        tree: { ...await sheetOf(56, 90, [[treeShapes]]), anchor: [28, 80] },
        gem: { ...await sheetOf(24, 32, [bobbing.map(gemShapes)]), anchor: [12, 34], animations },
        wisp: { ...await sheetOf(28, 36, [bobbing.map(wispShapes)]), anchor: [14, 42], animations },
        hero: {
            ...await sheetOf(32, 48, [true, false].map((face) => [0, 3, 0, -3].map((step) => heroShapes(step, face)))),
            anchor: [16, 43],
            facings: ["se", "ne"],
            animations: [{ name: "stand" }, { name: "walk", count: 4 }],
        },
    };
    await client.putMap(MAP, { width: SIZE, height: SIZE, tiles, palette });
    for (const [name, image] of Object.entries(images)) await client.putImage(MAP, name, /** @type {any} */ (image));
    await client.putSprites(MAP, trees);
}
