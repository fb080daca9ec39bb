// A game's own data through the typed calls, from Node against a real daemon.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PACKAGE, smoke, startDaemon } from "./daemon.js";

const art = (name) => readFileSync(join(PACKAGE, "../../tests/cases/art", name));
const [FLOOR, WALL] = [1, 2];

/** A room of 6 by 4 with a wall along x = 3 that is open at y = 3. */
async function putRoom(client) {
    const tiles = [{ id: 0, image: art("grass.png") }, { id: 1, image: art("cube.png"), class: "wall" }];
    await client.putTileset("stone", { tiles });
    await client.putMap("room", {
        width: 6,
        height: 4,
        tilesets: [{ first_tile: 1, tileset: "stone" }],
        layers: [
            { name: "floor", tiles: new Array(24).fill(FLOOR) },
            { name: "inside", layers: [{ name: "walls", sorted: true, tiles: new Uint32Array(24) }] },
            { name: "marks", objects: [{ class: "spawn", x: 0.5, y: 0.5 }, { name: "chest", x: 5.5, y: 0.5 }] },
        ],
    });
    await client.setTiles("room", [{ x: 3, y: 0, h: 3, tile: WALL, layer: "walls" }]);
}

test("a level goes in, and its data comes out", async (t) => {
    const client = (await startDaemon(t)).connect();
    await putRoom(client);
    const { objects: [spawn] } = await client.getObjects("room", { class: "spawn" });
    const rules = { collision_layer: "walls" };
    const path = await client.findPath("room", [spawn.x, spawn.y], [5, 0], { ...rules, diagonal: false });
    assert.equal(path.cost, 110);
    assert.deepEqual([...(await client.getCosts("room", rules)).costs.subarray(0, 6)], [1, 1, 1, 0, 1, 1]);
    assert.deepEqual((await client.getTiles("room", { x: 3, y: 2, h: 2, layer: "walls" })).tiles, [WALL, 0]);
    assert.equal((await client.describeTiles("room", [WALL])).tiles[0].class, "wall");
    assert.deepEqual((await client.describe("room")).layers.map(({ sorted }) => sorted), [false, false, true, false]);
    const { art: seen } = await client.pick("room", { camera: { x: 3.5, y: 2.5 }, x: 195, y: 422 });
    assert.deepEqual([seen.layer, seen.cell], ["walls", [3, 2]]);
    assert.equal((await client.exportMap("room", "tmj")).files[0].name, "room.tmj");

    const wrong = { width: 1, height: 1, tilesets: [], layers: [{ name: "floor", tiles: [-1] }] };
    await assert.rejects(client.putMap("room", wrong), { code: "bad_request", message: /'floor': tiles\[0\] is -1/ });
});

test("a new daemon gets tilesets, rectangles, objects and shared images as they were", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    const complaints = [];
    for (const type of ["error", "warning"]) client.addEventListener(type, ({ detail }) => complaints.push(detail));
    await putRoom(client);
    await client.putTileset("stone", { tiles: [{ id: 0, image: art("water.png") }] });
    await client.setTiles("room", [[3, 1, 0, "walls"], [3, 1, WALL]]);
    await client.setTiles("room", [[3, 1, WALL]], { layer_index: 2 });
    await client.setTiles("room", [{ x: 3, y: 1, h: 2, tile: 0 }], { layer: "walls" });
    await client.putObjects("room", [7, 8].map((id) => ({ id, x: 2, y: 2, tile: WALL })));
    for (const gold of [1, 2]) await client.putObjects("room", [2, 7].map((id) => ({ id, properties: { gold } })));
    await client.putObjects("room", [{ id: 7, x: 4, y: 3 }]);
    await client.dropObjects("room", [1, 8]);
    await client.putObjects("room", [{ id: 1, name: "anew", x: 1, y: 1 }]);
    await client.putImage(null, "smoke", smoke(20, 30));
    await client.putSprites("room", [{ id: 1, x: 1, y: 1, image: "smoke" }]);

    const state = async () => [
        (await client.getObjects("room")).objects,
        (await client.render("room", { camera: { x: 3, y: 2 } })).pixels,
    ];
    const before = await state();
    await daemon.stop();
    await Promise.all([once(client, "restart"), daemon.start()]);
    assert.deepEqual(await state(), before);
    assert.deepEqual(complaints, []);
});

test("a key that the daemon ignores is warned of once", async (t) => {
    const client = (await startDaemon(t)).connect();
    const warnings = [];
    client.addEventListener("warning", (event) => {
        event.preventDefault();
        warnings.push(event.detail);
    });
    for (let i = 0; i < 2; i++) await client.getTiles("demo", { x: 1, y: 1, width: 2 });
    assert.deepEqual(warnings, ["get_tiles: the daemon ignored the key 'width'"]);
});
