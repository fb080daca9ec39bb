// Headless Chromium, and the comparison of a canvas with the daemon's own picture.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";

import { DEADLINE_MS, PACKAGE } from "./daemon.js";

const { chromium } = createRequire(join(PACKAGE, "package.json"))("playwright-core");

export const DESKTOP = { viewport: { width: 1000, height: 640 } };
export const PHONE = { viewport: { width: 390, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

export function launchBrowser() {
    return chromium.launch({
        executablePath: process.env.CHROMIUM,
        args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    });
}

/** The test fails if a script of the page throws. */
export async function openPage(t, browser, url, device = DESKTOP) {
    const page = await browser.newPage({ ...device, reducedMotion: "reduce" });
    const errors = [];
    page.setDefaultTimeout(DEADLINE_MS);
    page.on("pageerror", (error) => errors.push(error.stack));
    t.after(async () => {
        await page.close();
        assert.deepEqual(errors, []);
    });
    await page.goto(url);
    return page;
}

/** Waits until the viewer shows the finished picture of `map`, and returns its camera. */
export async function settle(page, map = "demo") {
    return page.evaluate(async ([name, deadline]) => {
        const { scene } = await import("/main.js");
        const started = performance.now();
        do {
            if (performance.now() - started > deadline) throw new Error(`${name} was never finished`);
            scene.redraw();
            await new Promise(requestAnimationFrame);
        } while (scene.shown?.view.map !== name || scene.canvas.ariaBusy !== "false");
        return { x: scene.camera.x, y: scene.camera.y, zoom: scene.camera.zoom };
    }, [map, DEADLINE_MS]);
}

/** The largest and the mean difference of a channel, with both pictures premultiplied. */
export async function difference(page, client, { camera, ...view }) {
    const { w, h, density, base64 } = await page.evaluate(async () => {
        const canvas = document.querySelector("canvas");
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const reader = new FileReader();
        reader.readAsDataURL(new Blob([copy.getImageData(0, 0, canvas.width, canvas.height).data]));
        await new Promise((resolve) => { reader.onload = resolve; });
        return { w: canvas.width, h: canvas.height, density: devicePixelRatio, base64: reader.result.split(",")[1] };
    });
    const seen = Buffer.from(base64, "base64");
    const dense = { ...camera, zoom: camera.zoom * density };
    const { pixels } = await client.call("render", { ...view, camera: dense, viewport: { w, h } });
    assert.ok(pixels.some((byte) => byte !== pixels[0]), "there is something to compare");

    let [largest, sum] = [0, 0];
    for (let i = 0; i < pixels.length; i++) {
        const gap = Math.abs(pixels[i] - (i % 4 === 3 ? seen[i] : Math.round(seen[i] * seen[i | 3] / 255)));
        largest = Math.max(largest, gap);
        sum += gap;
    }
    return { largest, mean: sum / pixels.length };
}

export async function assertViewerExact(page, client, view) {
    const camera = await settle(page, view.map);
    assert.equal((await difference(page, client, { ...view, camera })).largest, 0);
    return camera;
}

/** Draws on a new canvas at the head of the viewer's page, which is the one that is then compared. */
export function drawInFormat(page, map, camera, format, fields = {}) {
    return page.evaluate(async (asked) => {
        const { client } = await import("/main.js");
        const view = Object.assign(client.view(asked.map, { format: asked.format }), asked.fields);
        const canvas = Object.assign(document.createElement("canvas"), { width: 600, height: 400 });
        document.body.prepend(canvas);
        const context = canvas.getContext("2d");
        while (!view.draw(context, asked.camera)) {
            if (view.error) throw view.error;
            await new Promise((resolve) => view.addEventListener("change", resolve, { once: true }));
            context.reset();
        }
    }, { map, camera, format, fields });
}
