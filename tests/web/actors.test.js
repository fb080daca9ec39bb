// A game's own frame: actors on time, silence at rest, jumps, and bad input from either side.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { facingOf } from "../../client_proto/web/src/node.js";
import { readScenery } from "../../client_proto/web/src/scene/scenery_reply.js";
import { PACKAGE, patchwork, smoke, startDaemon, until } from "./daemon.js";
import { Screen, largestDifference, rawBitmap } from "./plain_frame.js";

const require = createRequire(join(PACKAGE, "package.json"));
const { decode, encode } = require("@msgpack/msgpack");
const SIZE = { width: 400, height: 300 };
const HERE = { x: 4, y: 4 };
const VIEW = { map: "level", camera: HERE, viewport: { w: SIZE.width, h: SIZE.height } };

const box = (id, x, y) => ({ id, x, y, w: 0.5, d: 0.5, height: 30, color: "#d03030" });
const spriteOf = (frame, id) => frame.sprites.find((sprite) => sprite.id === id);

async function openGame(t, ...flags) {
    const daemon = await startDaemon(t, ...flags), sent = [], made = [], tamper = { withReply: undefined };
    class Socket extends require("ws") {
        send(message) {
            sent.push(decode(message.subarray(4)));
            super.send(message);
        }

        emit(type, message, ...rest) {
            if (type !== "message" || !tamper.withReply) return super.emit(type, message, ...rest);
            const bytes = new Uint8Array(message), reply = decode(bytes.subarray(4));
            tamper.withReply(reply);
            const changed = new Uint8Array(Buffer.concat([bytes.subarray(0, 4), encode(reply)]));
            return super.emit(type, changed.buffer, ...rest);
        }
    }
    const client = daemon.connect({ WebSocket: Socket });
    client.addEventListener("warning", (event) => event.preventDefault());
    const view = client.view("level", { makeBitmap: (picture) => made[made.push(rawBitmap(picture)) - 1] });
    async function finish(camera = HERE, condition = () => true) {
        let frame;
        await until("a complete frame", () => (frame = view.compose(SIZE, camera)).complete && condition(frame));
        return frame;
    }
    await client.putMap("level", { ...patchwork(), tiles: new Uint8Array(64 * 64).fill(1) });
    return { daemon, client, view, sent, made, tamper, finish };
}

/** Water of four unrelated periods. */
async function openPond(t) {
    const game = await openGame(t);
    const art = (name) => readFileSync(join(PACKAGE, `../../tests/cases/art/${name}.png`));
    const tiles = [70, 110, 130, 170].map((ms, id) => (
        { id, image: art(id % 2 ? "grass" : "water"), animation: [0, 1].map((i) => ({ id: i, duration_ms: ms })) }));
    const layers = [{ name: "pond", tiles: Array.from({ length: 64 }, (_, i) => 1 + i % 4) }];
    await game.client.putMap("level", { width: 8, height: 8, tilesets: [{ tiles }], layers });
    return game;
}

test("the hero keeps his place on the screen while the daemon is stopped, gone and back", async (t) => {
    const { daemon, view, finish } = await openGame(t);
    await finish();
    let step = 0;
    async function walk() {
        for (let i = 0; i < 20; i++, step++) {
            const hero = box("hero", 4 + step * 0.137, 4 + step * 0.061);
            view.actors = [hero];
            assert.deepEqual(spriteOf(view.compose(SIZE, hero), "hero").target, { x: 184, y: 120, w: 32, h: 46 });
            assert.equal(view.pickNow({ x: 200, y: 140 }).sprite, "hero");
            await sleep(1);
        }
    }
    await walk();
    daemon.signal("SIGSTOP");
    await walk();
    await daemon.stop();
    await walk();
    await Promise.all([daemon.start(), walk()]);
    await finish();
});

test("at rest over animated water only a watch is open, which tells of another's edit", async (t) => {
    const { daemon, client, view, sent, made, finish } = await openPond(t);
    await client.putImage("level", "smoke", smoke(20, 30));
    await finish();
    assert.equal(sent.filter(({ op }) => op === "watch").length, 1);
    const before = [sent.length, made.length], water = new Set();
    for (let i = 0; i < 60; i++) {
        view.timeMs = i * 37;
        view.actors = Array.from({ length: 100 }, (_, id) => ({ id, x: id % 8 + i / 60, y: id / 13, image: "smoke" }));
        view.light = { sources: [{ x: i / 10, y: 4, radius: 5 }] };
        const frame = view.compose(SIZE, HERE);
        assert.ok(frame.complete && frame.sprites.length > 50);
        water.add(`${frame.ground.map(({ bitmap }) => made.indexOf(bitmap))}`);
        await sleep(1);
    }
    assert.ok(water.size > 4, "the water moves");
    assert.deepEqual([sent.length, made.length], before);

    const changed = once(view, "change");
    await daemon.connect().putSprites("level", [box("guest", 4, 4)]);
    await changed;
    await finish(HERE, (frame) => spriteOf(frame, "guest"));
});

test("many views at rest hold up no call, and all hear of an edit", async (t) => {
    const { daemon, client } = await openGame(t);
    const views = Array.from({ length: 12 }, () => client.view("level", { makeBitmap: rawBitmap }));
    const allShow = (what, condition) =>
        until(what, () => views.map((view) => view.compose(SIZE, HERE)).every(condition));
    await allShow("complete frames", (frame) => frame.complete);
    await client.call("stats", {}, { timeoutMs: 20_000 });
    await daemon.connect().putSprites("level", [box("guest", 4, 4)]);
    await allShow("the guest", (frame) => spriteOf(frame, "guest"));
    assert.equal(client.status, "online");
});

test("moves show at once, reach the daemon, outlive a restart, and an unknown id freezes nothing", async (t) => {
    const { daemon, client, view, finish } = await openGame(t);
    await client.putSprites("level", [box("cart", 3, 3), box("far", 60, 2)]);
    const { x } = spriteOf(await finish(), "cart").target;
    view.moves = [["nobody", 1, 1], ["cart", 4, 3], ["bad", NaN, 0]];
    assert.equal(spriteOf(view.compose(SIZE, HERE), "cart").target.x, x + 32);
    await finish(HERE, ({ problems }) => /sprite "bad": x is NaN.*nobody/.test(problems));

    view.moves = [{ id: "far", x: 5, y: 5 }];
    view.compose(SIZE, HERE);
    view.moves = [["cart", 5, 3]];
    view.compose(SIZE, HERE);
    view.moves = [];
    const places = async () => (await client.call("frame", VIEW))
        .sprites.map((sprite) => `${sprite.id} ${sprite.x}`).join();
    const haveArrived = async () => view.compose(SIZE, HERE) && await places() === `cart ${x + 64},far ${x}`;
    await until("both moves", haveArrived);
    await finish(HERE, (frame) => spriteOf(frame, "far") && !frame.problems.length);
    view.refresh();
    await once(view, "frame");
    await daemon.stop();
    await daemon.start();
    await until("the restored moves", haveArrived);
});

test("a jump shows what is held at once, and is complete only with that place's sprites", async (t) => {
    const { client, view, finish } = await openGame(t);
    await client.putMap("level", patchwork());
    await client.putSprites("level", [box("cart", 4, 4)]);
    const { ground } = await finish(), there = { x: 55, y: 55 };
    assert.equal(view.compose(SIZE, there).complete, false);
    await finish(there);
    const back = view.compose(SIZE, HERE);
    assert.deepEqual([back.ground, back.complete], [ground, false]);
    const { pixels } = await client.call("render", VIEW);
    await finish(there);
    assert.equal(largestDifference(new Screen().draw(await finish()), pixels), 0);

    const replaced = client.putMap("level", patchwork(8));
    assert.equal(view.compose(SIZE, HERE).complete, false);
    await replaced;
    assert.equal(view.compose(SIZE, HERE).complete, false);
});

test("on a map without sprites, a jump back is complete at once and asks nothing", async (t) => {
    const { view, sent, finish } = await openGame(t);
    await finish();
    await finish({ x: 55, y: 55 });
    const count = sent.length;
    assert.equal(view.compose(SIZE, HERE).complete, true);
    assert.equal(sent.length, count);
});

// The zoom keeps the level, so no chunk is missing. A crowd to one side thins the whole list.
test("a thinned list of sprites is fetched again after zooming in", async (t) => {
    const { client, view } = await openGame(t), near = 100;
    async function countNear(zoom) {
        let frame;
        const compose = () => view.compose({ width: 3000, height: 300 }, { ...HERE, zoom });
        await until("a complete frame", () => (frame = compose()).complete);
        return frame.sprites.filter(({ id }) => id < near).length;
    }
    const place = (_, id) => (id < near ? box(id, 4, 4) : box(id, 24, -16));
    await client.putSprites("level", Array.from({ length: 40000 }, place));
    const thinned = await countNear(1);
    assert.ok(thinned > 0 && thinned < near, `${thinned} of ${near}`);
    assert.equal(await countNear(4), near);
});

test("a stand-in shows, but is not complete, and is asked for again", async (t) => {
    const { view, tamper, finish } = await openGame(t);
    tamper.withReply = ({ chunks = [] }) => chunks.forEach((chunk) => { chunk.stand_in = !chunk.pending; });
    let replies = 0;
    await until("several replies with stand-ins", async () => {
        const { complete, ground } = view.compose(SIZE, HERE);
        assert.equal(complete, false);
        await once(view, "frame");
        return ground.length && ++replies > 3;
    });
    tamper.withReply = undefined;
    await finish();
});

test("bad actors are left out and reported, and bad light and fog are refused", async (t) => {
    const { client, view, finish } = await openGame(t);
    client.putImage("level", "late", smoke(8, 8));
    view.actors = [
        box(1, NaN, 4),
        { id: 2, ...HERE, image: "ghost" },
        null,
        { id: 4, ...HERE, image: "late" },
        { id: 5, ...HERE, image: "late", animation: "walk" },
        box(6, 4, 5),
    ];
    assert.equal(view.compose(SIZE, HERE).problems.length, 2, "an image may be on its way");
    assert.deepEqual((await finish()).sprites.map(({ id }) => id), [4, 6]);
    assert.match(`${view.problems}`, /^actor 1: x is NaN.*2: .*no image 'ghost'.*needs x and y.*animation 'walk'$/);
    assert.equal((await view.pick({ x: 168, y: 160 })).sprite, 6);

    for (const [fields, message] of [
        [{ fog: { x: 0, y: 0, w: 2, h: 2, cells: new Uint8Array(3) } }, /fog.cells has 3 bytes, but w times h is 4/],
        [{ light: { sources: [{ x: 1, y: Infinity, radius: 2 }] } }, /light.sources\[0\].y is Infinity/],
        [{ light: { sources: Array(257).fill({ ...HERE, radius: 1 }) } }, /has 257, and the limit is 256/],
    ]) {
        Object.assign(view, { fog: undefined, light: undefined }, fields);
        assert.throws(() => view.compose(SIZE, HERE), message);
    }
});

test("a reply with damaged lists is refused with a reason, or else read", async (t) => {
    const { client } = await openPond(t);
    await client.putImage("level", "smoke", smoke(8, 8));
    await client.putSprites("level", [box("cart", 3, 3), { id: 2, ...HERE, image: "smoke" }]);
    const reply = await client.call("scenery", { map: "level", camera: HERE, viewport: { w: 64, h: 64 } });
    const { lists: [list], terrain_lists: [block], sheets: [sheet] } = reply;
    const places = [[list, "bytes"], [block, "bytes"], [reply, "sprites"], [sheet, "ink"]];
    reply.images = [];
    let seed = 1, refused = 0;
    const random = (limit) => (seed = seed * 48271 % 2147483647) % limit;
    for (let i = 0; i < 800; i++) {
        const [owner, key] = places[i % places.length], sound = owner[key], isCut = !random(5);
        owner[key] = Uint8Array.from(sound.subarray(0, sound.length - Number(isCut)));
        owner[key][random(Math.min(sound.length, 400))] = random(256);
        try {
            readScenery(reply);
            assert.ok(!isCut, "a list that is cut short was read");
        } catch (error) {
            assert.equal(error.name, "IsobakeError", error.stack);
            refused++;
        }
        owner[key] = sound;
    }
    assert.ok(refused > 200 && refused < 800, `${refused} were refused`);
});

test("a step on the grid has a facing on the screen", () => {
    const steps = [[-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]];
    assert.deepEqual(steps.map((step) => facingOf(...step)), ["n", "ne", "e", "se", "s", "sw", "w", "nw"]);
});
