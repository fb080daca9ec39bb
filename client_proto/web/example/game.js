// The least that a canvas game does: give the daemon a grid, then draw a camera each frame.
import { Client, fitCanvas } from "isobake";

const SIZE = 96;
const palette = [
    { tile: 1, color: "#5d9c59" },
    { tile: 2, color: "#3f88c5", elevation: -6 },
    { tile: 3, color: "#b9a88f", elevation: 24 },
];
const tiles = Uint8Array.from({ length: SIZE * SIZE }, (_, i) => {
    const height = Math.sin(i % SIZE / 4) + Math.cos(i / SIZE / 5);
    return height < -1 ? 2 : height > 1.5 ? 3 : 1;
});

const client = new Client(new URLSearchParams(location.search).get("daemon") ?? "ws://127.0.0.1:7412");
client.putMap("example", { width: SIZE, height: SIZE, tiles, palette });
const view = client.view("example");
const context = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));

requestAnimationFrame(function frame(now) {
    const { width, height } = fitCanvas(context);
    context.clearRect(0, 0, width, height);
    view.draw(context, { x: 48 + 20 * Math.cos(now / 5000), y: 48 + 20 * Math.sin(now / 5000) });
    requestAnimationFrame(frame);
});
