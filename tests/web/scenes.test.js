// The seeded scenes that the C client must pass too: composed frames equal the daemon's renders.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { PACKAGE, PROGRAM, scratchFolder, startDaemon, until } from "./daemon.js";
import { Screen, largestDifference, rawBitmap } from "./plain_frame.js";

const { decodeMulti } = createRequire(join(PACKAGE, "package.json"))("@msgpack/msgpack");

const LIGHT_TOLERANCE = 3;
const PICKS = 8;

async function checkPicks(view, { w, h }, seed) {
    for (let i = 0; i < PICKS; i++) {
        const point = { x: (seed * 31 + i * 97) % w, y: (seed * 17 + i * 61) % h };
        const ours = view.pickNow(point), { tile, sprite, art = null } = await view.pick(point);
        assert.deepEqual([ours.tile, ours.sprite], [tile, sprite]);
        assert.deepEqual([ours.art?.layer, ours.art?.tile, ours.art?.cell], [art?.layer, art?.tile, art?.cell]);
    }
}

/** `options` are those of each map's view. A map without any is left out. */
async function checkScenes(t, options) {
    const folder = scratchFolder(t);
    execFileSync(join(dirname(PROGRAM), "tests/scenes_test"), [folder]);
    const client = (await startDaemon(t, "--maps", folder)).connect();
    client.addEventListener("warning", ({ detail }) => assert.fail(detail));
    const views = Object.fromEntries(Object.entries(options).map(([map, each]) => (
        [map, client.view(map, { makeBitmap: rawBitmap, ...each })])));
    const screen = new Screen();
    let count = 0;
    for (const { op, ...fields } of decodeMulti(readFileSync(join(folder, "requests.msgpack")))) {
        const view = views[fields.map];
        if (view && op !== "render") await client.call(op, fields);
        if (!view || op !== "render") continue;
        const { camera, viewport, actors, light, fog, reveal, hide = [], tints = [], moves = [] } = fields;
        Object.assign(view, { actors, light, fog, reveal, hide, tints, moves, pickable: true });
        view.timeMs = fields.time_ms ?? 0;
        let frame;
        await until("a complete frame", () => {
            assert.ifError(view.error);
            screen.upload(frame = view.compose({ width: viewport.w, height: viewport.h }, camera));
            return frame.complete;
        });
        const difference = largestDifference(screen.draw(frame), (await client.call(op, fields)).pixels);
        assert.ok(difference <= (light ? LIGHT_TOLERANCE : 0), `view ${count} differs by ${difference}`);
        await checkPicks(view, viewport, count++);
    }
    assert.ok(count >= 20 * Object.keys(views).length);
}

test("frames equal the render, and local picks the daemon's", (t) =>
    checkScenes(t, { marsh: {}, hills: {}, fen: { quads: true } }));

test("so do they with a budget that holds only the frame", (t) =>
    checkScenes(t, { hills: { budgetBytes: 1, quads: true }, fen: { budgetBytes: 1 } }));
