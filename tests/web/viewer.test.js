// The viewer as a level designer uses it, in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { assertViewerExact, difference, launchBrowser, openPage, settle } from "./browser.js";
import { scratchFolder, startDaemon, until } from "./daemon.js";
import { FLIPPED, GRASS, TREE, WATER, writeLevel } from "./level.js";

const browser = await launchBrowser();
after(() => browser.close());

const STAGGERED = "orientation=\"staggered\" staggeraxis=\"y\" staggerindex=\"odd\"";

/** The viewer on the map "level". The daemon has "rows" too, which is staggered. */
async function openLevel(t, { flags = [], map = "level", ...options } = {}) {
    const folder = scratchFolder(t);
    const files = [writeLevel(folder, "level", options), writeLevel(folder, "rows", { attributes: STAGGERED })];
    const daemon = await startDaemon(t, ...files, "--maps", folder, ...flags);
    const page = await openPage(t, browser, `${daemon.page}#map=${map}&x=4&y=${map === "rows" ? -1 : 4}&zoom=1`);
    const client = daemon.connect();
    await settle(page, map);
    const tileAt = async (x, y, layer = 0, name = map) =>
        (await client.call("get_tiles", { map: name, x, y, layer_index: layer })).tiles[0];
    const becomes = (tile, ...where) => until(`tile ${tile} at ${where}`, async () => await tileAt(...where) === tile);
    return { folder, page, client, tileAt, becomes };
}

/** Where the middle of a tile of the grid is on the screen. */
const screenOf = (page, x, y) => page.evaluate(async (tile) => {
    const { scene } = await import("/main.js");
    const point = scene.camera.gridToScreen({ x: tile.x + 0.5, y: tile.y + 0.5 });
    return [point.x, point.y];
}, { x, y });

const pointAt = async (page, ...tile) => page.mouse.move(...await screenOf(page, ...tile));
const clickAt = async (page, ...tile) => page.mouse.click(...await screenOf(page, ...tile));
const button = (page, name, options) => page.getByRole("button", { name, exact: true, ...options });
const readout = (page, hasText) => page.locator("#readout", { hasText }).waitFor();

async function stroke(page, tile, from, to) {
    await button(page, "Paint").click();
    await page.getByRole("radio", { name: `Tile ${tile}` }).check();
    await pointAt(page, ...from);
    await page.mouse.down();
    await pointAt(page, ...to);
    await page.mouse.up();
    await button(page, "Undo", { disabled: false }).waitFor();
}

const overlayAt = async (page, ...tile) => page.locator("#overlay").evaluate((canvas, [x, y]) =>
    [...canvas.getContext("2d").getImageData(x, y, 1, 1).data], await screenOf(page, ...tile));

test("pointing tells of every layer, on a read-only daemon too", async (t) => {
    const { page } = await openLevel(t, { flags: ["--read-only"] });
    await pointAt(page, 4, 4);
    await readout(page, /^4, 4props · tile 3, flipped horizontally · class oak · age: 90ground · tile 1$/);
    await pointAt(page, 3, 3);
    await readout(page, /^3, 3ground · tile 1in front, from 4, 4: props · tile 3/);
    await pointAt(page, 6, 1);
    await readout(page, "pool (hidden) · tile 2");
    await pointAt(page, 2, 5);
    await readout(page, "object 9 “crate” · class loot");

    assert.equal(await button(page, "Paint", { disabled: true }).getAttribute("title"), "The daemon is read-only.");
    await page.keyboard.press("p");
    await page.getByRole("alert").getByText("The daemon is read-only.").waitFor();
});

test("a staggered map has Tiled's cells, and a stroke over its edge keeps the rest", async (t) => {
    const { page, becomes, tileAt } = await openLevel(t, { map: "rows" });
    await pointAt(page, 6, -1);
    await readout(page, /^3, 5 /);
    await stroke(page, WATER, [6, -1], [6, 6]);
    await becomes(WATER, 6, 1);
    assert.deepEqual([await tileAt(6, -1), await tileAt(6, 0)], [WATER, WATER]);
    assert.equal(await page.locator("#toast").textContent(), "");
});

test("sampling takes the tile that is seen, and never the eraser", async (t) => {
    const { page, becomes, tileAt } = await openLevel(t);
    await button(page, "Sample").click();
    await clickAt(page, -2, -2);
    await page.getByText("No tile is drawn there.").waitFor();
    await clickAt(page, 3, 3);
    await button(page, "Paint", { pressed: true }).waitFor();
    await clickAt(page, 6, 3);
    await becomes(TREE + FLIPPED, 6, 3, 1);

    await button(page, "Sample").click();
    await clickAt(page, 1, 1);
    await button(page, "Paint", { pressed: true }).waitFor();
    await page.getByRole("radio", { name: "Tile 2", checked: true }).waitFor();
    await page.getByRole("spinbutton", { name: "Tile" }).fill("");
    await clickAt(page, 1, 1);
    await page.getByText("Nothing was painted").waitFor();
    assert.equal(await tileAt(1, 1, 2), WATER);

    await page.getByRole("radio", { name: "Tile 3" }).check();
    await clickAt(page, 0, 3);
    await becomes(TREE, 0, 3, 2);
    await page.getByRole("combobox", { name: "Layer" }).selectOption({ label: "pool" });
    await clickAt(page, 0, 3);
    await page.getByText("The layer “pool” is hidden").waitFor();
});

test("a sampled tile's picture comes into sight, and leaves the readout uncovered", async (t) => {
    const extra = Array.from({ length: 200 }, (_, i) => `<tile id="${3 + i}"><image source="water.png"/></tile>`);
    const { page } = await openLevel(t, { ground: 150, extra: extra.join("") });
    await button(page, "Sample").click();
    await clickAt(page, 6, 1); // further down, the growing list of pictures may take the click
    await page.getByRole("radio", { name: "Tile 150", checked: true }).evaluate((input) => {
        const [swatch, list] = [input, input.closest("#swatches")].map((element) => element.getBoundingClientRect());
        if (swatch.top < list.top || swatch.bottom > list.bottom + 1) throw new Error("it is out of sight");
    });
    await pointAt(page, 4, 4);
    await readout(page, "class oak");
    const [words, brushes] = await Promise.all(["#readout", "#brushes"].map((id) => page.locator(id).boundingBox()));
    assert.ok(words.x + words.width <= brushes.x);
});

test("layers of one name and hidden groups have the right switches", async (t) => {
    const { page, client } = await openLevel(t);
    const shows = (layers) => assertViewerExact(page, client, { map: "level", visible_layers: layers });
    await page.getByRole("switch", { name: "props" }).last().uncheck();
    await shows([0, 1]);
    assert.ok(await page.getByRole("switch", { name: "pool" }).isChecked());
    await page.getByTitle("pool is not drawn, since its group is hidden").waitFor();
    await page.getByRole("switch", { name: "secrets" }).check();
    await shows([0, 1, 4]);
});

test("objects, collision and warnings show, and animations play", async (t) => {
    const frames = [0, 1].map((id) => `<frame tileid="${id}" duration="80"/>`).join("");
    const extra = `<tile id="3"><image source="water.png"/><animation>${frames}</animation></tile>`;
    const { page } = await openLevel(t, { ground: 4, extra });
    const colors = new Set();
    await until("both frames", async () => colors.add(`${await page.locator("#map").evaluate((canvas) =>
        [...canvas.getContext("2d").getImageData(600, 320, 1, 1).data])}`).size > 1);

    await page.locator("#warnings", { hasText: "parallax" }).waitFor();
    await until("the object's edge", async () => (await overlayAt(page, 1.5, 4.5))[3] > 0);
    assert.equal((await overlayAt(page, 2, 5))[3], 0);
    await page.getByRole("switch", { name: "Collision", exact: true }).check();
    await until("a blocked cell", async () => (await overlayAt(page, 2, 5))[0] > 200);
    assert.equal((await overlayAt(page, 3, 5))[3], 0);
});

test("undo leaves alone what another client painted since", async (t) => {
    const { page, client, becomes, tileAt } = await openLevel(t);
    await stroke(page, WATER, [0, 2], [2, 2]);
    await becomes(WATER, 2, 2);
    await client.setTiles("level", [[1, 2, TREE]]);
    await button(page, "Undo").click();
    await page.getByText("Undo left alone 1 of 3 tiles").waitFor();
    assert.deepEqual([await tileAt(0, 2), await tileAt(1, 2), await tileAt(2, 2)], [GRASS, TREE, GRASS]);
    assert.match(await button(page, "Undo", { disabled: true }).getAttribute("title"), /^Nothing/);
});

test("a save ends the undo and says so, and a broken one is not called live", async (t) => {
    const { folder, page, becomes } = await openLevel(t, { flags: ["--watch"] });
    await stroke(page, WATER, [0, 2], [0, 2]);
    writeLevel(folder, "level", { ground: TREE });
    await page.getByText("the painted tiles are gone").waitFor();
    assert.ok(await button(page, "Undo").isDisabled());
    await becomes(TREE, 0, 2);

    writeFileSync(join(folder, "level.tmx"), "<map");
    await page.locator("#status", { hasText: "Broken save" }).waitFor();
    await page.locator("#notice", { hasText: "level.tmx" }).waitFor();
    writeLevel(folder, "level");
    await page.locator("#status", { hasText: "Live" }).waitFor();
});

test("keys need no click, and each map and a reload keep their place", async (t) => {
    const { page, client, becomes } = await openLevel(t);
    const maps = page.getByRole("combobox", { name: "Map" });
    await page.keyboard.press("ArrowRight");
    const camera = await settle(page, "level");
    assert.deepEqual(camera, { x: 4.5, y: 3.5, zoom: 1 });
    await stroke(page, WATER, [0, 2], [0, 2]);
    await page.getByRole("switch", { name: "props" }).first().uncheck();

    await maps.selectOption("rows");
    await settle(page, "rows");
    assert.ok(await button(page, "Undo").isDisabled());
    await maps.selectOption("level");
    assert.deepEqual(await settle(page, "level"), camera);
    assert.equal((await difference(page, client, { map: "level", camera, visible_layers: [0, 2] })).largest, 0);
    await button(page, "Undo").click();
    await becomes(GRASS, 0, 2);

    await page.keyboard.press("ArrowDown");
    await settle(page, "level");
    await page.reload();
    assert.deepEqual(await settle(page, "level"), { x: 5, y: 4, zoom: 1 });
});

test("the edited map downloads, and loads again", async (t) => {
    const { folder, page, client, becomes, tileAt } = await openLevel(t);
    await stroke(page, WATER, [0, 2], [0, 2]);
    await becomes(WATER, 0, 2);
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download the map").click()]);
    assert.equal(download.suggestedFilename(), "level.zip");
    execFileSync("python3", ["-m", "zipfile", "--extract", await download.path(), join(folder, "saved")]);
    await client.loadMap("saved", "saved/level.tmx");
    assert.deepEqual([await tileAt(0, 2, 0, "saved"), await tileAt(4, 4, 1, "saved")], [WATER, TREE + FLIPPED]);
});
