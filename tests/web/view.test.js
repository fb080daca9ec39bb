// What a view draws and holds, on a context that only takes notes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import { Camera, unpremultiply } from "../../client_proto/web/src/node.js";
import { patchwork, startDaemon, until } from "./daemon.js";

const MIB = 2 ** 20;

class Notes {
    blits = [];

    constructor(width, height, density = 1) {
        this.canvas = { width, height };
        this.getTransform = () => ({ a: density, b: 0 });
    }

    save() { this.blits = []; }
    restore() {}
    resetTransform() {}

    drawImage(bitmap, sx, sy, sw, sh, x, y, w, h) {
        assert.ok(!bitmap.isClosed, "a closed bitmap is never drawn");
        this.blits.push({ x, y, w, h });
    }

    get area() {
        const within = (start, size, limit) => Math.max(Math.min(start + size, limit) - Math.max(start, 0), 0);
        const { width, height } = this.canvas;
        return this.blits.reduce((sum, { x, y, w, h }) => sum + within(x, w, width) * within(y, h, height), 0);
    }
}

async function openView(t, options) {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    const bitmaps = [];
    const makeBitmap = () => bitmaps[bitmaps.push({ close() { this.isClosed = true; } }) - 1];
    const view = client.view("level", { makeBitmap, ...options });
    t.after(() => view.close());
    client.putMap("level", patchwork(128));
    const finish = (notes, camera) => until("the finished picture", () => view.draw(notes, camera));
    return { daemon, client, view, bitmaps, finish };
}

test("chunks are placed exactly where the daemon places them", async (t) => {
    const { client, view, finish } = await openView(t);
    view.addEventListener("error", ({ detail }) => assert.fail(detail));
    for (const [zoom, density] of [[1, 1], [0.37, 1], [1.7, 2], [0.11, 1.25], [1 / 64, 1]]) {
        const notes = new Notes(391, 844, density);
        const camera = { x: 40.3 + zoom, y: 61.7, z: 9, zoom };
        await finish(notes, camera);
        const asked = { camera: { ...camera, zoom: zoom * density }, viewport: { w: 391, h: 844 } };
        const { chunks } = await client.call("frame", { map: "level", ...asked });
        assert.deepEqual(notes.blits, chunks.map(({ x, y, w, h }) => ({ x, y, w, h })));
    }
});

test("without a daemon, what is held follows the camera, at other levels too", async (t) => {
    const { daemon, client, view, finish } = await openView(t);
    const notes = new Notes(800, 600);
    await finish(notes, { x: 64, y: 64, zoom: 0.5 });
    const held = notes.blits;
    await daemon.stop();
    await until("the loss to be noticed", () => client.status === "offline");

    assert.equal(view.draw(notes, { x: 64.125, y: 63.875, zoom: 0.5 }), false);
    assert.deepEqual(notes.blits, held.map((blit) => ({ ...blit, x: blit.x - 4 })));
    view.draw(notes, { x: 64, y: 64, zoom: 3 });
    assert.equal(notes.area, 800 * 600, "coarser pictures stand in");
    view.draw(notes, { x: 64, y: 64, zoom: 0.25 });
    assert.equal(notes.area, held.length * 256 * 256, "finer pictures stand in");

    await daemon.start();
    await finish(notes, { x: 64, y: 64, zoom: 0.25 });
    assert.equal(notes.area, 800 * 600);
});

test("bitmaps stay within the budget, and a camera at rest fetches none", async (t) => {
    const { view, bitmaps, finish } = await openView(t, { budgetBytes: 8 * MIB });
    const notes = new Notes(390, 400);
    const open = () => bitmaps.filter(({ isClosed }) => !isClosed).length;
    for (let x = 20; x < 110; x += 9) {
        await finish(notes, { x, y: 64 });
        assert.ok(open() <= 8);
        assert.equal(view.heldBytes, open() * MIB);
    }
    assert.ok(bitmaps.length > 8);

    // What was asked for ahead of the camera may still be on its way.
    view.refresh();
    await once(view, "frame");
    view.budgetBytes = 0;
    const made = bitmaps.length;
    for (let i = 0; i < 4; i++) {
        view.draw(notes, { x: 101, y: 64 });
        view.refresh();
        await once(view, "frame");
    }
    assert.equal(bitmaps.length, made);
    assert.equal(open(), notes.blits.length);
    view.close();
    assert.equal(open(), 0);
});

test("a canvas of 0 by 0 asks for nothing, and wild cameras and sizes do no harm", async (t) => {
    const { client, view, finish } = await openView(t);
    await client.call("hello");
    assert.equal(view.draw(new Notes(0, 0), { x: 1, y: 1 }), false);
    assert.equal((await client.call("stats")).frames, 0);

    const drawn = async (notes, camera) => finish(notes, camera).then(() => notes.area);
    assert.equal(await drawn(new Notes(100, 100), { x: 1e300, y: -1e300 }), 0);
    assert.equal(await drawn(new Notes(100, 100), { x: NaN, y: Infinity, zoom: NaN }), 100 * 50);
    assert.equal(await drawn(new Notes(900, 900, 3), { x: 64, y: 64, zoom: 100 }), 900 * 900);
    assert.equal(await drawn(new Notes(9000, 10), { x: 64, y: 64, zoom: 4 }), 9000 * 10);
});

test("a view reports a missing map once, and shows it when it comes", async (t) => {
    const { client, view, finish } = await openView(t);
    const notes = new Notes(100, 100);
    const errors = [];
    view.addEventListener("error", ({ detail }) => errors.push(detail.code));
    await client.dropMap("level");
    await until("two refusals", async () => {
        assert.equal(view.draw(notes, { x: 2, y: 2 }), false);
        return (await client.call("stats")).errors > 1;
    });
    await client.putMap("level", { ...patchwork(8), tile_width: 128, tile_height: 48 });
    await finish(notes, { x: 2, y: 2 });
    assert.deepEqual(errors, ["unknown_map"]);
    assert.equal(view.error, undefined);
    assert.deepEqual(view.grid, { tileWidth: 128, tileHeight: 48 });
});

test("the daemon picks the tile that the camera puts under a point, at any density", async (t) => {
    const { client, view, finish } = await openView(t);
    await client.putMap("level", { ...patchwork(), tiles: new Uint8Array(64 * 64).fill(1) });
    const camera = new Camera();
    camera.resize(300, 200);
    camera.centerOn({ x: 30.2, y: 20.9 });
    for (const [zoom, density] of [[1, 1], [0.6, 2], [5, 3]]) {
        camera.zoomTo(zoom);
        await finish(new Notes(300 * density, 200 * density, density), camera);
        assert.deepEqual((await view.pick(camera.gridToScreen({ x: 30.5, y: 21.5 }))).tile, [30, 21]);
    }
});

test("a camera zooms about a point, keeps its bounds and refuses nonsense", () => {
    const camera = new Camera({ bounds: { x: -2000, y: 0, w: 4000, h: 2000 }, maxZoom: 4 });
    const near = (a, b) => assert.ok(Math.hypot(a.x - b.x, a.y - b.y) < 1e-9, JSON.stringify([a, b]));
    camera.resize(400, 300);
    camera.centerOn({ x: 30, y: 20 });
    const under = camera.screenToGrid({ x: 10, y: 250 });
    camera.zoomTo(100, { x: 10, y: 250 });
    assert.equal(camera.zoom, 4);
    near(camera.gridToScreen(under), { x: 10, y: 250 });

    camera.pan(0, -1e9);
    near({ x: camera.x + camera.y, y: 0 }, { x: 0, y: 0 });
    camera.fit({ x: -320, y: 0, w: 640, h: 320 }, 40);
    assert.deepEqual([camera.x, camera.y, camera.zoom], [5, 5, 0.5]);
    assert.throws(() => camera.pan(NaN, 0), /dx must be a finite number/);
    assert.throws(() => camera.zoomTo(0), RangeError);
    assert.throws(() => new Camera({ minZoom: 2, maxZoom: 1 }), RangeError);
    assert.deepEqual([camera.x, camera.y, camera.zoom], [5, 5, 0.5]);
});

test("multiplying by alpha again gives every premultiplied value back", () => {
    for (let alpha = 0; alpha < 256; alpha++) {
        for (let value = 0; value <= alpha; value++) {
            const straight = unpremultiply(new Uint8Array([value, 0, alpha, alpha]));
            const again = [...straight.subarray(0, 3)].map((channel) => Math.round(channel * alpha / 255));
            assert.deepEqual(again, [value, 0, alpha]);
        }
    }
});
