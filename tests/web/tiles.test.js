// The two pages that show web-map tiles: the manual's Leaflet page, and that of `render --tiles`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launchBrowser, openPage } from "./browser.js";
import { PACKAGE, PROGRAM, scratchFolder, startDaemon } from "./daemon.js";

const LEAFLET = "/usr/share/javascript/leaflet";
const browser = await launchBrowser();
after(() => browser.close());

/** The address and the place on the screen of every image, once all have loaded. */
async function tilesOn(page) {
    await page.waitForFunction(() => document.images.length && [...document.images].every((image) => image.complete));
    const tiles = await page.evaluate(() => [...document.images].map((image) => {
        const [z, x, y] = image.src.match(/(\d+)\/(-?\d+)\/(-?\d+)\.png$/).slice(1).map(Number);
        const { left, top } = image.getBoundingClientRect();
        return { z, width: image.naturalWidth, origin: [left - 256 * x, top - 256 * y] };
    }));
    for (const tile of tiles) assert.deepEqual(tile, { ...tiles[0], width: 256 });
    return { count: tiles.length, ...tiles[0] };
}

test("the manual's Leaflet page shows the map where it says", { skip: !existsSync(LEAFLET) }, async (t) => {
    const daemon = await startDaemon(t);
    const snippet = /```html\n(.*?)```/s.exec(readFileSync(join(PACKAGE, "../../docs/http.md"), "utf8"))[1];
    const folder = scratchFolder(t, { "index.html": snippet.replace("7412/maps/town", `${daemon.port}/maps/demo`) });
    mkdirSync(join(folder, "node_modules/leaflet"), { recursive: true });
    symlinkSync(LEAFLET, join(folder, "node_modules/leaflet/dist"));
    const tiles = await tilesOn(await openPage(t, browser, pathToFileURL(join(folder, "index.html")).href));
    assert.equal(tiles.z, 5);
    assert.deepEqual(tiles.origin, [500, 320 - 800 / 2]);
});

test("the static page fits the map, and pans and zooms", async (t) => {
    const folder = scratchFolder(t);
    execFileSync(PROGRAM, ["render", "demo", "--tiles", folder, "--max-z", "4"]);
    const page = await openPage(t, browser, pathToFileURL(join(folder, "index.html")).href);
    assert.equal((await tilesOn(page)).z, 3);

    for (let i = 0; i < 2; i++) await page.getByLabel("Zoom in").click();
    const before = await tilesOn(page);
    assert.equal(before.z, 4);
    await page.mouse.move(500, 300);
    await page.mouse.down();
    await page.mouse.move(380, 350);
    assert.deepEqual((await tilesOn(page)).origin, [before.origin[0] - 120, before.origin[1] + 50]);
    await page.keyboard.press("-");
    assert.equal((await tilesOn(page)).z, 3);
});
