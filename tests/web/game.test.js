// The example game and the manual's snippet, on another origin than the daemon's, in headless Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launchBrowser, openPage } from "./browser.js";
import { PACKAGE, PROGRAM, startDaemon, until } from "./daemon.js";

const SMALL = { viewport: { width: 640, height: 420 } };

const server = spawn(process.execPath, [join(PACKAGE, "example/serve.mjs"), PROGRAM]);
after(() => server.kill());
const address = new URL(/http:\S+/.exec(await once(server.stdout, "data"))[0]);
const browser = await launchBrowser();
after(() => browser.close());

const hasColor = (page, color) => page.locator("canvas").evaluate((canvas, wanted) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).some((pixel) => (wanted ? pixel === wanted : pixel));
}, color);

const readGame = (page) => page.evaluate(async () => {
    const { hero, gems, view } = await import("./game.js");
    return { hero, gems, problems: view.problems, elevation: view.elevationAt(hero) };
});

test("the game is played with the pointer and the keys, and can be won", async (t) => {
    const page = await openPage(t, browser, address.href, SMALL);
    await page.getByText("Gems: 0 of 6").waitFor();
    await until("the ground", async () => (await readGame(page)).elevation === 0);
    const { hero, gems: [gem] } = await readGame(page);
    const dx = gem.x - hero.x, dy = gem.y - hero.y;
    await page.mouse.click(320 + (dx - dy) * 32, 210 + (dx + dy) * 16);
    await page.getByText("Gems: 1 of 6").waitFor();

    await page.keyboard.down("ArrowLeft");
    await until("a walk to the left", async () => (await readGame(page)).hero.facing === "w");
    await page.keyboard.up("ArrowLeft");
    assert.deepEqual((await readGame(page)).problems, []);

    await page.evaluate(async () => {
        const game = await import("./game.js");
        for (const each of game.gems) Object.assign(each, { x: game.hero.x, y: game.hero.y });
    });
    await page.getByText("You found them all").waitFor();
});

test("the game says why it cannot connect, and starts once it can", async (t) => {
    const daemon = await startDaemon(t);
    const page = await openPage(t, browser, new URL(`?daemon=${daemon.url}`, address).href, SMALL);
    await page.getByText(`refuses this page. Start the daemon with --allow-origin ${address.origin}`).waitFor();
    assert.deepEqual((await daemon.connect().call("hello")).maps, ["demo"]);
    await daemon.stop();
    await page.getByText(`No daemon answers at ${daemon.url}`).waitFor();

    await daemon.start("--allow-origin", address.origin);
    await until("the game's map", () => hasColor(page));
    assert.equal(await page.locator("#trouble").textContent(), "");
    await page.locator("canvas").evaluate((canvas) => { canvas.style.display = "none"; });
    await page.waitForFunction(() => document.querySelector("canvas").width === 0);
    await page.locator("canvas").evaluate((canvas) => { canvas.style.display = ""; });
    await page.waitForFunction(() => document.querySelector("canvas").width > 0);
    assert.ok(await hasColor(page));
});

test("the manual's snippet draws as pasted", async (t) => {
    const read = (file) => readFileSync(join(PACKAGE, file), "utf8");
    const [, snippet] = /```js\n(.*?)```/s.exec(read("../../docs/web.md"));
    const [imports] = /<script type="importmap">.*?<\/script>/s.exec(read("example/index.html"));
    const script = snippet.replace("ws://127.0.0.1:7412", address.searchParams.get("daemon"));
    const page = await openPage(t, browser, `${address.origin}/example/trouble.js`, SMALL);
    await page.setContent(`${imports}<body><script type="module">${script}</script>`);
    await until("the grass", () => hasColor(page, 0xff599c5d));
    await until("the hero", () => hasColor(page, 0xff3030d0));
});
