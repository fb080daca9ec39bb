// The viewer's main flows in Firefox, which Puppeteer drives over WebDriver BiDi.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";

import { DESKTOP, assertViewerExact, settle } from "./browser.js";
import { DEADLINE_MS, PACKAGE, scratchFolder, startDaemon, until } from "./daemon.js";
import { GRASS, WATER, writeLevel } from "./level.js";

const puppeteer = createRequire(join(PACKAGE, "package.json"))("puppeteer-core");
const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: DESKTOP.viewport,
    timeout: DEADLINE_MS,
    // Puppeteer turns off the very delay that the client must live with.
    extraPrefsFirefox: { "network.websocket.delay-failed-reconnects": true, "network.trr.mode": 5 },
});
after(() => browser.close());

test("it draws, pans, reads, paints, undoes and reconnects", async (t) => {
    const file = writeLevel(scratchFolder(t), "level");
    const daemon = await startDaemon(t, file);
    const client = daemon.connect({ restore: false });
    const page = await browser.newPage();
    // Puppeteer's "pageerror" also has Firefox's own notes, such as that a connection was interrupted.
    await page.evaluateOnNewDocument(() => {
        const errors = globalThis.errors = [];
        globalThis.addEventListener("error", ({ message }) => errors.push(message));
        globalThis.addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason}`));
    });
    const says = (selector, text) => until(text, async () =>
        (await page.$eval(selector, (element) => element.textContent)).includes(text));
    const becomes = (tile) => until(`tile ${tile}`, async () =>
        (await client.call("get_tiles", { map: "level", x: 6, y: 2 })).tiles[0] === tile);

    await page.goto(`${daemon.page}#map=level&x=4.5&y=4.5&zoom=1`);
    await assertViewerExact(page, client, { map: "level" });
    await page.mouse.move(500, 320);
    await says("#readout", "class oak");
    await page.mouse.down();
    await page.mouse.move(372, 320);
    await page.mouse.up();
    assert.deepEqual(await assertViewerExact(page, client, { map: "level" }), { x: 6.5, y: 2.5, zoom: 1 });

    await page.keyboard.press("p");
    await (await page.waitForSelector("[aria-label='Tile 2']", { timeout: DEADLINE_MS })).click();
    await page.mouse.click(500, 320);
    await becomes(WATER);
    await (await page.waitForSelector("#undo:not([aria-disabled])", { timeout: DEADLINE_MS })).click();
    await becomes(GRASS);

    // Firefox delays a WebSocket by the number that failed before it, so none may fail meanwhile.
    await page.evaluate(() => {
        const { close } = WebSocket.prototype;
        const { fetch } = globalThis;
        const counts = globalThis.counts = { sockets: 0, probes: 0 };
        WebSocket.prototype.close = function () {
            counts.sockets++;
            close.call(this);
        };
        globalThis.fetch = (...what) => fetch(...what).finally(() => counts.probes++);
    });
    // A daemon that dies with a request unread resets the connection, which is the harder case.
    daemon.signal("SIGSTOP");
    await page.evaluate(async () => { (await import("/main.js")).client.call("hello").catch(() => {}); });
    await daemon.stop();
    await until("five tries", () => page.evaluate(() => globalThis.counts.probes >= 5));
    assert.ok(await page.evaluate(() => globalThis.counts.sockets) <= 2);
    await daemon.start(file);
    await says("#status", "Live");
    await settle(page, "level");
    assert.deepEqual(await page.evaluate(() => globalThis.errors), []);
});
