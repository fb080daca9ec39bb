// `npm pack` gives a package that installs, runs and has types, outside the checkout.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PACKAGE, scratchFolder, startDaemon } from "./daemon.js";

const GAME = `
import { Client } from "isobake";
const client = new Client(process.argv[2]);
await client.putMap("level", { width: 1, height: 1, tiles: [1], palette: [{ tile: 1, color: "#102030" }] });
const { pixels } = await client.call("render", { map: "level", camera: { x: 0.5, y: 0.5 }, viewport: { w: 1, h: 1 } });
console.log(pixels.join());
client.close();
`;

const TYPED_GAME = `
import { Camera, Client, fitCanvas, type Status, type TileGrid } from "isobake";
declare const context: CanvasRenderingContext2D;
const grid: TileGrid = { width: 1, height: 1, tiles: [1], biome: 1 };
const client = new Client("ws://127.0.0.1:7412");
const status: Status = client.status;
client.putMap("level", grid);
fitCanvas(context);
const finished: boolean = client.view("level").draw(context, new Camera());
// @ts-expect-error A camera needs a y.
client.view("level").draw(context, { x: 1 });
`;

function run(cwd, program, ...words) {
    const { status, stdout, stderr } = spawnSync(program, words, { cwd, encoding: "utf8", timeout: 120_000 });
    assert.equal(status, 0, `${program} ${words.join(" ")}\n${stdout}${stderr}`);
    return stdout;
}

test("the packed package installs and works", async (t) => {
    // Packing writes beside the source, so a copy is packed.
    const checkout = scratchFolder(t);
    const copy = join(checkout, "client_proto/web");
    cpSync(PACKAGE, copy, { recursive: true, filter: (path) => path !== join(PACKAGE, "node_modules") });
    cpSync(join(PACKAGE, "../../LICENSE"), join(checkout, "LICENSE"));
    symlinkSync(join(PACKAGE, "node_modules"), join(copy, "node_modules"));
    const [{ filename, files, version }] = JSON.parse(run(copy, "npm", "pack", "--json", "--silent"));
    const others = files.map(({ path }) => path).filter((path) => !/^(src|types)\//.test(path));
    assert.deepEqual(others.sort(), ["LICENSE", "README.md", "package.json"]);

    const game = scratchFolder(t, { "package.json": `{ "type": "module" }`, "game.js": GAME, "typed.ts": TYPED_GAME });
    run(game, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", join(copy, filename));
    const daemon = await startDaemon(t);
    assert.equal(run(game, process.execPath, "game.js", daemon.url), "16,32,48,255\n");
    const tsc = join(PACKAGE, "node_modules/.bin/tsc");
    run(game, tsc, "--strict", "--noEmit", "--skipDefaultLibCheck", "--module", "nodenext", "typed.ts");
    assert.equal(version, (await daemon.connect().call("hello")).version);
});

test("the lock file names no registry", () => {
    assert.doesNotMatch(readFileSync(join(PACKAGE, "package-lock.json"), "utf8"), /"resolved"/);
});
