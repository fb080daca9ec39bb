// A small game. The daemon holds the ground and the trees. The game owns its actors, light and fog.
import { Client, facingOf, fitCanvas } from "isobake";

import { GEMS, MAP, SIZE, START, isOpen, putIsland } from "./island.js";
import { explainStatus, showTrouble } from "./trouble.js";

/** @import { Point } from "isobake" */

// In tiles, and tiles a second.
const SIGHT = 7.5;
const SPEED = 4;
const WISP_SPEED = 1.8;
/** @type {Record<string, number[]>} Each key's step on the grid. */
const KEYS = { ArrowUp: [-1, -1], ArrowDown: [1, 1], ArrowLeft: [-1, 1], ArrowRight: [1, -1] };
Object.assign(KEYS, { KeyW: KEYS.ArrowUp, KeyS: KEYS.ArrowDown, KeyA: KEYS.ArrowLeft, KeyD: KEYS.ArrowRight });

addEventListener("error", ({ error }) => showTrouble(error.message));
const url = new URLSearchParams(location.search).get("daemon") ?? "ws://127.0.0.1:7412";
const client = new Client(url);
explainStatus(client, url);
export const view = client.view(MAP);
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const score = /** @type {HTMLElement} */ (document.querySelector("#score"));

/** With no width and depth, an actor's x and y are where it stands. */
const actor = (/** @type {string} */ image, /** @type {string} */ id, /** @type {Point} */ place) =>
    ({ id, image, ...place, w: 0, d: 0 });

export const hero = { ...actor("hero", "hero", START), facing: "se", animation: "stand" };
export const gems = GEMS.map((place, i) => actor("gem", `gem ${i}`, place));
const wisps = GEMS.slice(1).map((home, i) => ({ ...actor("wisp", `wisp ${i}`, home), home }));
const fog = { x: 0, y: 0, w: SIZE, h: SIZE, cells: new Uint8Array(SIZE * SIZE) };
const pressed = new Set();
/** @type {Point[]} */
let route = [];
let catches = 0;

addEventListener("keydown", ({ code }) => pressed.add(code));
addEventListener("keyup", ({ code }) => pressed.delete(code));
addEventListener("blur", () => pressed.clear());
canvas.addEventListener("pointerdown", async ({ offsetX: x, offsetY: y }) => {
    if (!view.viewport) return;
    const { tile, sprite } = view.pickNow({ x, y });
    const goal = gems.find(({ id }) => id === sprite) ?? (tile && { x: tile[0], y: tile[1] });
    if (!goal) return;
    const cellOf = (/** @type {Point} */ place) => /** @type {[number, number]} */ ([place.x | 0, place.y | 0]);
    const found = await client.findPath(MAP, cellOf(hero), cellOf(goal), { diagonal: true }).catch(() => {});
    route = (found?.nodes ?? []).slice(1).map(([column, row]) => ({ x: column + 0.5, y: row + 0.5 }));
});

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(from: Point, to: Point, length: number) => Point} */
function stepTowards(from, to, length) {
    const share = Math.min(length / distance(from, to), 1) || 0;
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** @param {number} seconds */
function moveHero(seconds) {
    const [dx, dy] = [0, 1].map((axis) => [...pressed].reduce((sum, code) => sum + (KEYS[code]?.[axis] ?? 0), 0));
    if (dx || dy) route = [];
    if (route.length && distance(hero, route[0]) < 0.01) route.shift();
    const next = stepTowards(hero, route[0] ?? { x: hero.x + dx, y: hero.y + dy }, SPEED * seconds);
    hero.animation = distance(hero, next) ? "walk" : "stand";
    if (hero.animation === "walk") hero.facing = facingOf(next.x - hero.x, next.y - hero.y);
    // One axis at a time, so that he slides along what is in his way.
    if (route.length || isOpen({ x: next.x, y: hero.y })) hero.x = next.x;
    if (route.length || isOpen({ x: hero.x, y: next.y })) hero.y = next.y;
}

/** @param {number} seconds */
function play(seconds) {
    moveHero(seconds);
    const found = gems.findIndex((gem) => distance(hero, gem) < 0.6);
    if (found >= 0) gems.splice(found, 1);
    for (const wisp of gems.length ? wisps : []) {
        const angle = view.timeMs / 1500, { x, y } = wisp.home;
        const goal = distance(hero, wisp.home) < 4 ? hero : { x: x + 2 * Math.cos(angle), y: y + 2 * Math.sin(angle) };
        Object.assign(wisp, stepTowards(wisp, goal, WISP_SPEED * seconds));
        if (distance(wisp, hero) > 0.4) continue;
        Object.assign(hero, START);
        route = [];
        catches++;
    }
    fog.cells.forEach((cell, i, cells) => {
        cells[i] = distance(hero, { x: i % SIZE + 0.5, y: Math.floor(i / SIZE) + 0.5 }) < SIGHT ? 2 : Math.min(cell, 1);
    });
}

function draw() {
    const isNight = gems.length > 0;
    const torch = { x: hero.x, y: hero.y, radius: 6, color: "#ffc887" };
    const glows = gems.map(({ x, y }) => ({ x, y, radius: 2.5, color: "#40c0ff" }));
    view.actors = isNight ? [hero, ...gems, ...wisps] : [hero];
    view.light = isNight ? { ambient: "#4a5080", sources: [torch, ...glows] } : undefined;
    view.fog = isNight ? fog : undefined;
    view.reveal = { ids: [hero.id] };

    const { width, height } = fitCanvas(context);
    context.clearRect(0, 0, width, height);
    view.draw(context, hero);
    const text = isNight
        ? `Gems: ${GEMS.length - gems.length} of ${GEMS.length}${catches ? ` · Caught: ${catches}` : ""}`
        : "You found them all, and the sun is up. Reload the page to play again.";
    if (score.textContent !== text) score.textContent = text;
}

/** @param {number} now */
function frame(now) {
    const seconds = Math.min((now - view.timeMs) / 1000, 0.1);
    view.timeMs = now;
    play(seconds);
    draw();
    requestAnimationFrame(frame);
}

// From then on the client itself gives the island to a daemon that has restarted.
client.addEventListener("status", function start() {
    if (client.status !== "online") return;
    client.removeEventListener("status", start);
    putIsland(client).then(() => requestAnimationFrame(frame), ({ message }) => showTrouble(message));
});
