// Calls, failures and restarts, from Node against a real daemon.
import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client, IsobakeError } from "../../client_proto/web/src/node.js";
import { patchwork, scratchFolder, smoke, startDaemon, until } from "./daemon.js";
import { writeTiledMap } from "./tiled_map.js";

const tileAt = async (client, map, x, y) => (await client.call("get_tiles", { map, x, y })).tiles[0];
const picture = async (client, map) => (await client.call("render", { map, camera: { x: 4, y: 4 } })).pixels;

test("calls made at once take effect in order, with the arguments as they were", async (t) => {
    const client = (await startDaemon(t)).connect();
    const grid = { width: 2, height: 1, tiles: new Uint8Array([1, 2]), biome: 1 };
    const calls = [client.putMap("level", grid)];
    grid.tiles.fill(3);
    for (let i = 1; i <= 50; i++) calls.push(client.setTiles("level", [[0, 0, 1 + i % 5]]));
    const revisions = (await Promise.all(calls)).map(({ revision }) => revision);
    assert.deepEqual(revisions, revisions.toSorted((a, b) => a - b));
    assert.deepEqual((await client.call("get_tiles", { map: "level", x: 0, y: 0, w: 2 })).tiles, [1, 2]);
    assert.equal(client.status, "online");
});

test("bad input fails with a word and a cause, and the client carries on", async (t) => {
    for (const url of ["http://127.0.0.1", "ws://", undefined]) {
        assert.throws(() => new Client(url), { code: "bad_request", message: /not a ws:/ });
    }
    const client = (await startDaemon(t)).connect();
    await assert.rejects(client.call("dance"), (error) => error instanceof IsobakeError && error.code === "unknown_op");
    await assert.rejects(client.setTiles("nowhere", []), { code: "unknown_map" });
    await assert.rejects(client.putMap("m", { ...patchwork(1), tiles: [256] }), { message: /tiles\[0\] is 256/ });
    await assert.rejects(client.call("hello", { what: () => {} }), { code: "bad_request" });
    await assert.rejects(client.call("hello", { what: 1n }), { code: "bad_request" });
    const padding = new Uint8Array(client.hello.limits.request_bytes);
    await assert.rejects(client.call("hello", { padding }), { code: "too_large" });
    assert.deepEqual((await client.call("hello")).maps, ["demo"]);
});

test("a new daemon gets the maps and edits that the old one had", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    await client.putMap("gone", patchwork(4));
    await client.dropMap("gone");
    await client.putMap("level", patchwork(8));
    await client.setTiles("level", [[7, 7, 0]]);
    const { revision } = await client.putMap("level", patchwork(8));
    await client.setTiles("level", [[1, 1, 0], [2, 2, 0]], { if_revision: revision });
    await client.setTiles("level", [[2, 2, 4]]);
    await assert.rejects(client.setTiles("level", [[3, 3, 0], [99, 0, 1]]));
    await client.call("set_heights", { map: "level", heights: [[4, 4, 3]], height_scale: 8 });
    await client.call("set_heights", { map: "level", heights: [[5, 6, 9]] });
    await client.setTiles("demo", [[0, 0, 0]]);
    const before = await picture(client, "level");
    const { epoch } = client.hello;

    await daemon.stop();
    await until("the loss to show", () => client.status === "offline");
    const meanwhile = picture(client, "level");
    await Promise.all([once(client, "restart"), daemon.start()]);
    assert.notEqual(client.hello.epoch, epoch);
    assert.ok(Buffer.compare(await meanwhile, before) === 0, "the picture is the same");
    assert.deepEqual((await client.call("hello")).maps.sort(), ["demo", "level"]);
    assert.equal(await tileAt(client, "demo", 0, 0), 0);
});

test("a new daemon gets the sprites and images as they last were", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    const box = (id, x) => ({ id, x, y: 3, height: 40, color: "#cc3333" });
    const putImage = (image) => client.call("put_image", { map: "level", image, ...smoke(20, 30) });
    await client.putMap("level", patchwork(8));
    await client.putSprites("level", [box("cleared", 0)]);
    await client.call("drop_sprites", { map: "level", all: true });
    await client.putSprites("level", [box(1, 1), box("1", 2), box(3, 3), box(4, 4)]);
    await putImage("smoke");
    await putImage("unused");
    await client.call("drop_image", { map: "level", image: "unused" });
    await client.moveSprites("level", [[1, 5, 5], { id: 3, image: "smoke" }]);
    await client.dropSprites("level", ["1"]);
    await client.putMap("level", patchwork(9));
    const before = await picture(client, "level");

    await daemon.stop();
    await Promise.all([once(client, "restart"), daemon.start()]);
    assert.ok(Buffer.compare(await picture(client, "level"), before) === 0, "the picture is the same");
    const { sprites } = await client.call("frame", { map: "level", camera: { x: 4, y: 4 } });
    assert.deepEqual(sprites.map(({ id }) => id).sort(), [1, 3, 4]);
});

test("what a new daemon refuses is reported, and the rest is restored", async (t) => {
    const folder = scratchFolder(t);
    const file = await writeTiledMap(t, folder);
    const daemon = await startDaemon(t, "--maps", folder);
    const client = daemon.connect();
    await client.loadMap("lost", "town.tmj");
    await client.putMap("kept", patchwork(4));
    await daemon.stop();
    rmSync(file);
    const errors = [];
    client.addEventListener("error", ({ detail }) => errors.push(detail.message));
    await Promise.all([once(client, "restart"), daemon.start("--maps", folder)]);
    assert.match(errors.join(), /town\.tmj/);
    assert.ok((await client.call("hello")).maps.includes("kept"));
});

test("with restore off, nothing is sent again", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect({ restore: false });
    await client.putMap("level", patchwork(4));
    await daemon.stop();
    await Promise.all([once(client, "restart"), daemon.start()]);
    assert.deepEqual((await client.call("hello")).maps, ["demo"]);
});

test("a map outwaits an absent daemon, other calls time out, and close fails the rest", async (t) => {
    const daemon = await startDaemon(t);
    await daemon.stop();
    const client = daemon.connect();
    const sent = client.putMap("level", patchwork(4));
    await assert.rejects(client.call("stats", {}, { timeoutMs: 20 }), { code: "timeout" });
    await daemon.start();
    await sent;

    const last = [client.call("stats"), client.call("stats")];
    client.close();
    await Promise.all([...last, client.call("stats")].map((call) => assert.rejects(call, { code: "closed" })));
    assert.equal(client.status, "closed");
});

test("a daemon that hangs counts as gone, and is used again when it wakes", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    await client.call("hello");
    daemon.signal("SIGSTOP");
    await assert.rejects(client.call("stats", {}, { timeoutMs: 50 }), { code: "timeout" });
    assert.equal(client.status, "offline");
    daemon.signal("SIGCONT");
    assert.ok((await client.call("stats")).ok);
});

test("a token can be given late", async (t) => {
    const token = "correct-horse-battery";
    const daemon = await startDaemon(t, "--token-file", join(scratchFolder(t, { token }), "token"));
    const client = daemon.connect({ token: "wrong" });
    await assert.rejects(client.call("stats"), { code: "unauthorized" });
    assert.equal(client.status, "unauthorized");
    client.setToken(token);
    assert.ok((await client.call("stats")).ok);
});
