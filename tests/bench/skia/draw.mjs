// Draws the benchmark's scenes with Skia. ../peers/skia.c sends the commands.
//
// The canvas records what it is told and rasterises when pixels are read, so only that read is
// timed: the cost of crossing from JavaScript is left out.
import { writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

import { createCanvas, loadImage } from "@napi-rs/canvas";

const SIZE = 512;
const OUTLINE_WIDTH = 1.8;

const images = [];
const chunks = [];
const canvases = [];

const cssColor = (rgba) => `#${Number(rgba).toString(16).padStart(8, "0")}`;

function trace(context, corners, count) {
    context.beginPath();
    for (let i = 0; i < count; i++) context.lineTo(corners[2 * i], corners[2 * i + 1]);
}

function record(context, chunk) {
    if (chunk.hasGaps) context.clearRect(0, 0, SIZE, SIZE);
    context.imageSmoothingEnabled = false;
    context.lineWidth = OUTLINE_WIDTH;
    for (const [image, x, y] of chunk.blits) context.drawImage(images[image], x, y);
    for (const { fill, outline, corners } of chunk.faces) {
        context.fillStyle = fill;
        trace(context, corners, 4);
        context.fill();
        if (!outline) continue;
        context.strokeStyle = outline;
        trace(context, corners, 3);
        context.stroke();
    }
}

function draw(first, end, buffers) {
    let nanoseconds = 0n;
    for (let i = first; i < end; i++) {
        const context = (canvases[i % buffers] ??= createCanvas(SIZE, SIZE)).getContext("2d");
        record(context, chunks[i]);
        const start = process.hrtime.bigint();
        context.getImageData(0, 0, 1, 1);
        nanoseconds += process.hrtime.bigint() - start;
    }
    return Number(nanoseconds) / 1e9;
}

const answer = (value) => process.stdout.write(`${value}\n`);

const commands = {
    image: async (path) => images.push(await loadImage(path)),
    chunk: (hasGaps) => chunks.push({ hasGaps: hasGaps === "1", blits: [], faces: [] }),
    blit: (...numbers) => chunks.at(-1).blits.push(numbers.map(Number)),
    face: (fill, outline, ...corners) =>
        chunks.at(-1).faces.push({
            fill: cssColor(fill),
            outline: outline === "0" ? null : cssColor(outline),
            corners: corners.map(Number),
        }),
    draw: (...numbers) => answer(draw(...numbers.map(Number))),
    save: (path) => answer(writeFileSync(path, canvases[0].toBuffer("image/png")) ?? 0),
};

for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...words] = line.split(" ");
    await commands[name](...words);
}
