// The viewer, and views on its page, in one headless Chromium against real daemons.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { PHONE, assertViewerExact, difference, drawInFormat, launchBrowser, openPage, settle } from "./browser.js";
import { patchwork, scratchFolder, smoke, startDaemon, until } from "./daemon.js";
import { drawWithWebGL } from "./webgl_frame.js";
import { writeTiledMap } from "./tiled_map.js";

const browser = await launchBrowser();
after(() => browser.close());

const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);
const row = async (client, map, x, y, w, layer) => (await client.call("get_tiles", { map, x, y, w, layer })).tiles;
const rowBecomes = (expected, ...where) => until(`${expected}`, async () => `${await row(...where)}` === `${expected}`);
const becomesExact = (...what) => until("the same picture", async () => !(await difference(...what)).largest);

async function drag(page, from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up();
}

const hasInk = (page, selector) => page.locator(selector).evaluate((canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean));

test("dragged and zoomed, the canvas equals render, and it outlives a restart", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    const page = await openPage(t, browser, `${daemon.page}#map=demo&x=60&y=45&zoom=1`);
    assert.deepEqual(await assertViewerExact(page, client, { map: "demo" }), { x: 60, y: 45, zoom: 1 });

    await drag(page, [300, 200], [620, 360]);
    assert.deepEqual(await assertViewerExact(page, client, { map: "demo" }), { x: 50, y: 45, zoom: 1 });

    // The grid position under the pointer, 52.5 and 43.75, stays there.
    await page.mouse.move(620, 340);
    await page.mouse.wheel(0, 400);
    await page.getByRole("button", { name: "50%" }).waitFor();
    const camera = await assertViewerExact(page, client, { map: "demo" });
    assert.deepEqual(camera, { x: 47.5, y: 46.25, zoom: 0.5 });

    // Between levels the browser scales, and its filter is not the daemon's to the last bit.
    await page.getByRole("button", { name: "Zoom in" }).click();
    const { mean } = await difference(page, client, { map: "demo", camera: await settle(page) });
    assert.ok(mean < 0.5, `the mean difference is ${mean}`);
    await page.getByRole("button", { name: "Zoom out" }).click();

    await daemon.stop();
    await page.getByText("The daemon is gone").waitFor();
    assert.ok(await page.getByRole("button", { name: "Paint" }).isDisabled());
    await daemon.start();
    await page.getByText("The daemon is gone").waitFor({ state: "detached" });
    await client.setTiles("demo", [[47, 46, 0]]);
    await becomesExact(page, client, { map: "demo", camera });
    assert.deepEqual(await settle(page), camera);
});

test("the pointer and the keyboard read, paint and undo tiles", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    await client.putMap("field", { ...patchwork(), tiles: new Uint8Array(64 * 64).fill(1) });
    const page = await openPage(t, browser, `${daemon.page}#map=field&x=10.5&y=10.5&zoom=1`);
    await settle(page, "field");
    await page.mouse.move(532, 336);
    await page.getByText("11, 10tile 1").waitFor();

    await page.getByRole("button", { name: "Paint" }).click();
    await page.getByRole("radio", { name: "Tile 3" }).check();
    await drag(page, [500, 320], [628, 384]);
    await rowBecomes([1, 3, 3, 3, 3, 3, 1], client, "field", 9, 10, 7);
    await page.getByRole("button", { name: "Undo", disabled: false }).waitFor();
    await becomesExact(page, client, { map: "field", camera: { x: 10.5, y: 10.5, zoom: 1 } });

    await page.getByRole("radio", { name: "Erase" }).check();
    await page.getByRole("application").focus();
    for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await rowBecomes([1, 3, 0, 3, 3, 3, 1], client, "field", 9, 10, 7);
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+z");
    await rowBecomes([1, 1, 1, 1, 1, 1, 1], client, "field", 9, 10, 7);

    await page.keyboard.press("Tab");
    await until("a bare overlay", async () => !await hasInk(page, "#overlay"));
    for (const name of ["Chunk borders", "Blocks in view"]) {
        await page.getByRole("switch", { name }).check();
        await until(name, () => hasInk(page, "#overlay"));
        await page.getByRole("switch", { name }).uncheck();
        await until("a bare overlay", async () => !await hasInk(page, "#overlay"));
    }
    await page.getByRole("switch", { name: "Fresh bakes" }).check();
    let edits = 0;
    await until("a bake to show", async () => {
        await client.setTiles("field", [[edits % 20, 5, 1 + ++edits % 3]]);
        return hasInk(page, "#overlay");
    });
    await page.getByText(/Cache \d+ of \d+ MiB/).waitFor();
    assert.ok(await hasInk(page, "#plot-cache canvas"));
});

test("names stay text, layers switch, and translucent art is exact", async (t) => {
    const name = `<img src=x onerror="document.title='run'"> &amp;`;
    const folder = scratchFolder(t);
    await writeTiledMap(t, folder, name);
    const daemon = await startDaemon(t, "--maps", folder);
    const client = daemon.connect();
    await client.loadMap(name, "town.tmj");
    const page = await openPage(t, browser, `${daemon.page}#${new URLSearchParams({ map: `<i>${name}` })}`);
    await page.getByText(`There is no map “<i>${name}”`).waitFor();

    await page.getByRole("combobox", { name: "Map" }).selectOption({ label: name });
    await settle(page, name);
    await page.goto(`${daemon.page}#${new URLSearchParams({ map: name, x: 4, y: 4, zoom: 1 })}`);
    await page.getByRole("button", { name: "100%" }).waitFor();
    const camera = await assertViewerExact(page, client, { map: name });
    await page.getByRole("switch", { name }).uncheck();
    await assertViewerExact(page, client, { map: name, hide: [name] });

    await page.getByRole("button", { name: "Paint" }).click();
    await page.getByRole("combobox", { name: "Layer" }).selectOption({ label: name });
    await page.mouse.click(500, 304);
    await page.mouse.click(532, 320);
    await rowBecomes([0, 1, 1, 0], client, name, 2, 3, 4, name);
    await page.locator("#readout", { hasText: name }).waitFor();
    const facts = await page.locator("#facts > *").allTextContents();
    assert.deepEqual(facts.slice(4).sort(), ["7", name, name, "_proto_"]);
    assert.equal(await page.locator("img").count(), 1);
    assert.equal(await page.title(), `${name} · isobake`);

    await drawInFormat(page, name, camera, "png");
    assert.equal((await difference(page, client, { map: name, camera })).largest, 0);
});

test("another client's sprites appear, move and are picked", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    await client.putMap("yard", patchwork(16));
    const page = await openPage(t, browser, `${daemon.page}#map=yard&x=8&y=8&zoom=1`);
    const view = { map: "yard", camera: await settle(page, "yard") };
    const becomesClose = (limits) => until("the sprites", async () => limits(await difference(page, client, view)));

    await client.call("put_image", { map: "yard", image: "smoke", ...smoke(40, 90) });
    await client.putSprites("yard", [1, 2].map((id) => ({ id, x: 7 + id / 3, y: 8, height: 60, image: "smoke" })));
    await becomesClose(({ largest }) => largest <= 2);
    await client.moveSprites("yard", [[1, 4.5, 6]]);
    await becomesClose(({ largest }) => largest <= 2);

    // The browser smooths a box's edges. A box that was missing would give a mean above 1.
    await client.putSprites("yard", [{ id: "<b>", x: 8, y: 7, w: 2, d: 2, height: 120, color: "#ffffff" }]);
    await becomesClose(({ mean }) => mean < 0.1);
    await page.mouse.move(532, 260);
    await page.getByText("sprite <b>").waitFor();
});

test("actors, tints, light and fog on a canvas are close to the render", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    await client.putMap("yard", patchwork(12));
    await client.putImage("yard", "smoke", smoke(40, 90));
    const page = await openPage(t, browser, `${daemon.page}#map=yard`);
    const styles = [{}, { flip: true }, { tint: "#ff8040" }, { opacity: 0.5 }, { tint: "#80ffc0e0", flip: true }];
    const actors = styles.map((style, id) => ({ id, x: 2 + id * 1.3, y: 6 - id, image: "smoke", ...style }));
    const cells = Uint8Array.from({ length: 144 }, (_, i) => (i < 84 ? 2 : i < 120 ? 1 : 0));
    const fog = { x: 0, y: 0, w: 12, h: 12, cells };
    const light = { ambient: "#303050", sources: [{ x: 4, y: 4, radius: 6, color: "#ffc070" }] };
    const camera = { x: 4, y: 4, zoom: 1 };
    async function compare(fields) {
        await drawInFormat(page, "yard", camera, "png", fields);
        const found = await difference(page, client, { map: "yard", camera, ...fields });
        t.diagnostic(JSON.stringify(found));
        return found;
    }
    assert.ok((await compare({ actors })).largest <= 3);
    assert.ok((await compare({ actors, light, fog, reveal: { ids: [1] } })).largest <= 5);
    // The browser smooths a diamond's edges. Missing diamonds would give a mean above 1.
    assert.ok((await compare({ tints: [{ x: 2, y: 2, w: 4, h: 4, color: "#4040ff" }] })).mean < 0.2);
});

test("quads in WebGL equal the render, are close to it under light, and leave no seams", async (t) => {
    const daemon = await startDaemon(t);
    const client = daemon.connect();
    await client.putMap("yard", patchwork());
    await client.putImage("yard", "smoke", smoke(40, 90));
    const page = await openPage(t, browser, `${daemon.page}#map=yard`);
    const styles = [{}, { flip: true }, { tint: "#ff8040" }, { opacity: 0.5 }];
    const actors = styles.map((style, id) => ({ id, x: 30 + id * 1.3, y: 34 - id, image: "smoke", ...style }));
    const fog = { x: 26, y: 26, w: 12, h: 12, cells: Uint8Array.from({ length: 144 }, (_, i) => (i < 108 ? 2 : 1)) };
    const light = { ambient: "#303050", sources: [{ x: 32, y: 32, radius: 6, color: "#ffc070" }] };
    const camera = { x: 32, y: 32, zoom: 1 };
    async function compare(fields) {
        await page.evaluate(drawWithWebGL, { map: "yard", camera, fields });
        const found = await difference(page, client, { map: "yard", camera, ...fields });
        t.diagnostic(JSON.stringify(found));
        return found.largest;
    }
    assert.equal(await compare({}), 0);
    assert.ok(await compare({ actors, light, fog }) <= 4);
    for (const zoom of [0.61, 1.37]) {
        assert.equal(await page.evaluate(drawWithWebGL, { map: "yard", camera: { ...camera, zoom } }), 255);
    }
});

test("a dense phone asks for the token, pinches, and fits", async (t) => {
    const token = "correct-horse-battery";
    const daemon = await startDaemon(t, "--token-file", join(scratchFolder(t, { token }), "token"), "--read-only");
    const page = await openPage(t, browser, `${daemon.page}#x=60&y=45&zoom=0.25`, PHONE);
    const enter = async (text) => {
        await page.getByLabel("Token", { exact: true }).fill(text);
        await page.keyboard.press("Enter");
    };
    await enter("guess");
    await page.getByText("That token is wrong").waitFor();
    await enter(token);
    await settle(page);

    const input = await page.context().newCDPSession(page);
    const touch = (type, ...xs) =>
        input.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 350, id })) });
    await touch("touchStart", 155, 235);
    await touch("touchMove", 115, 275);
    await touch("touchEnd");
    await page.getByRole("button", { name: "50%" }).waitFor();
    const camera = await settle(page);
    near(camera.x, 60);
    near(camera.y, 45);
    await page.waitForURL(/zoom=0.5/);
    await page.reload();
    await assertViewerExact(page, daemon.connect({ token }), { map: "demo" });

    assert.ok(await page.getByRole("button", { name: "Paint" }).isDisabled());
    for (const control of await page.locator(":is(button, select):visible").all()) {
        const { x, y, width, height } = await control.boundingBox();
        assert.ok(x >= 0 && y >= 0 && x + width <= 390 && y + height <= 700 && Math.min(width, height) >= 44);
    }
});

test("without its npm package, the viewer says what to run", async (t) => {
    const daemon = await startDaemon(t);
    const page = await openPage(t, browser, "about:blank");
    await page.route("**/msgpack/**", (route) => route.fulfill({ status: 404 }));
    await page.goto(daemon.page);
    await page.getByText("npm ci --omit=dev").waitFor();
});
